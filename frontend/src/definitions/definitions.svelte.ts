import type { Backend } from '../bridge/backend'
import type {
  AnswerProposal,
  DefinitionChange,
  DefinitionFile,
  Definitions,
  DefinitionUse,
  Metric,
  Proposal,
} from '../bridge/types'
import { Task } from '../ui/task.svelte'
import { changeOf, isSameName } from './changes'

/** What a form opens on. `was` names the definition that saving replaces. */
export type Editing =
  | { kind: 'metric'; metric: Metric; was?: string }
  | { kind: 'filter'; table?: string }
  | { kind: 'column'; table?: string; column?: string }
  | { kind: 'join'; was?: string }
  | { kind: 'calendar' }

/** What the user has said that one open database means. */
export class DatabaseDefinitions {
  readonly database: string
  /** Undefined until they have been read. */
  current = $state.raw<Definitions>()
  /** A form is open while this is set. */
  editing = $state.raw<Editing>()
  /** Says what the latest change did. */
  said = $state('')
  /** The latest change. */
  readonly task = new Task()
  /** Goes to the page that lists them. */
  readonly show: () => void
  readonly #backend: Backend

  constructor(database: string, backend: Backend, show: () => void) {
    this.database = database
    this.show = show
    this.#backend = backend
  }

  get content(): DefinitionFile {
    return this.current?.content ?? changeOf({}).set
  }

  metric(name: string): Metric | undefined {
    return this.content.metrics?.find((metric) => [metric.name, ...(metric.also ?? [])].some(isSameName(name)))
  }

  /** Reads them again, since their file or the tables may have changed. A question would report a failure. */
  async look(): Promise<void> {
    const found = await this.#backend.definitions(this.database).catch(() => this.current)
    if (JSON.stringify(found) !== JSON.stringify(this.current)) this.current = found
  }

  define(change: DefinitionChange, said: string): Promise<boolean> {
    return this.#change(() => this.#backend.define(this.database, change), said)
  }

  accept(proposal: AnswerProposal): Promise<boolean> {
    return this.#change(() => this.#backend.accept(this.database, proposal), `Saved: ${proposal.says.join(' ')}`)
  }

  undo(): Promise<boolean> {
    return this.#change(() => this.#backend.undoDefinition(this.database), 'The last change was undone.')
  }

  addFrom(file: File): Promise<boolean> {
    const add = async () => this.#backend.importDefinitions(this.database, await file.text())
    return this.#change(add, `The definitions in “${file.name}” were added.`)
  }

  /** Says whether all that a proposal would save is in force. */
  includes({ says }: Proposal): boolean {
    return says.length > 0 && says.every((sentence) => this.current?.lines.some(({ text }) => text === sentence))
  }

  /** Picks out the uses whose definitions are no longer what they were. */
  outdated(uses: DefinitionUse[]): DefinitionUse[] {
    const { current } = this
    if (!current || current.problem) return []
    const digestOf = ({ kind, name }: DefinitionUse) =>
      current.uses.find((use) => use.kind === kind && use.name === name)?.digest ?? ''
    return uses.filter((use) => use.digest !== digestOf(use))
  }

  #change(work: () => Promise<Definitions>, said: string): Promise<boolean> {
    return this.task.run(async () => {
      this.current = await work()
      this.said = said
    })
  }
}
