import type { Boards } from '../board/boards.svelte'
import type { Backend } from '../bridge/backend'
import type { Answer, Pairing, Request } from '../bridge/types'
import { Task } from '../ui/task.svelte'
import { newId } from './ids'
import type { Runs } from './runs'
import { Turn } from './turn.svelte'

const EDITED = ' (query edited)'
const INCLUDING = ' (with nothing left out)'

/** How a question is to be answered, and what it has to do with an earlier one. */
type Manner = Omit<Request, 'run' | 'database' | 'conversation' | 'question'>

/** Gives what the app worked an answer out from, unless that was a query. */
function compiledFrom(answer: Answer | null): Manner | undefined {
  if (answer?.bridge) return { pairing: answer.bridge.pairing }
  return answer?.metrics && { metrics: answer.metrics }
}

/** Questions about one database, asked one at a time, each in the light of those before. */
export class Conversation {
  readonly id: string
  readonly boards: Boards
  readonly loading = new Task()
  turns = $state.raw<Turn[]>([])
  /** False for a stored conversation until its turns have been read. */
  loaded: boolean
  /** What is typed in the composer and not yet sent. */
  unsent = $state('')
  /** The form for reconciling two tables is open while this is set. */
  reconciling = $state.raw<{ from?: Pairing }>()
  /** Empty until the conversation has been stored. */
  storedTitle: string
  readonly #backend: Backend
  readonly #runs: Runs

  constructor(boards: Boards, backend: Backend, runs: Runs, stored?: { id: string; title: string }) {
    this.id = stored?.id ?? newId()
    this.loaded = $state(!stored)
    this.storedTitle = $state(stored?.title ?? '')
    this.boards = boards
    this.#backend = backend
    this.#runs = runs
  }

  get title(): string {
    return this.storedTitle || (this.turns[0]?.request.question ?? 'New conversation')
  }

  get isEmpty(): boolean {
    return this.loaded && this.turns.length === 0
  }

  get running(): boolean {
    return this.turns.at(-1)?.answer === null
  }

  /** All that the user has typed here, and that a reload would lose. */
  get typed(): string {
    const last = this.turns.at(-1)
    return last?.held ? `${last.request.question}\n${this.unsent}`.trim() : this.unsent
  }

  /** Takes up a turn that was under way when the page was reloaded. */
  rejoin(turn: Turn): void {
    this.turns = [...this.turns, turn]
    void this.load()
  }

  async load(): Promise<void> {
    if (this.loaded) return
    await this.loading.run(async () => {
      const stored = await this.#backend.turns(this.id)
      const restore = (parent: string): Turn[] =>
        stored
          .filter((turn) => turn.parent === parent)
          .map((turn) =>
            Object.assign(Turn.restore(turn, this.boards.database, this.id), {
              findings: turn.is_goal || turn.answer?.has_parts ? restore(turn.run) : [],
            }),
          )
      const isLive = ({ request }: Turn) => this.turns.some((live) => live.request.run === request.run)
      if (!this.loaded) this.turns = [...restore('').filter((turn) => !isLive(turn)), ...this.turns]
      this.loaded = true
    })
  }

  ask(question: string, isGoal = false, manner: Manner = {}): void {
    if (this.running || !this.loaded) return
    const turn = new Turn(
      { run: newId(), database: this.boards.database, conversation: this.id, question, ...manner },
      isGoal,
    )
    this.turns = [...this.turns, turn]
    void this.#runs.start(turn)
  }

  /** Answers a turn's question again, from the user's own query. */
  runEdited({ request, answer }: Turn, sql: string): void {
    // No model reads this question, so it is put in words that need no earlier one.
    const question = answer?.standalone || request.question
    this.ask(question.replace(EDITED, '') + EDITED, false, { sql, include_all: answer?.includes_all })
  }

  /** Works a turn's answer out in the same way, but with the standing filters set aside. */
  includeAll({ request, answer }: Turn): void {
    const method = compiledFrom(answer) ?? { sql: answer?.sql }
    this.ask((answer?.standalone || request.question) + INCLUDING, false, { ...method, include_all: true })
  }

  /** Answers a turn's question under today's definitions. Metrics need no model, but a query may be outdated. */
  askAgain({ request, answer }: Turn): void {
    const include_all = answer?.includes_all
    const method = compiledFrom(answer) ?? { sql: include_all ? answer?.sql : request.sql }
    this.ask(answer?.standalone || request.question, false, { ...method, include_all })
  }

  reconcile(pairing: Pairing): void {
    this.reconciling = undefined
    this.ask(`Reconcile ${pairing.left.table} with ${pairing.right.table}`, false, { pairing })
  }

  send(isGoal: boolean): void {
    const question = this.unsent.trim()
    if (!question || this.running || !this.loaded) return
    this.unsent = ''
    this.ask(question, isGoal)
  }

  stop(): void {
    const turn = this.turns.at(-1)
    if (turn && this.running) void this.#runs.stop(turn)
  }

  doubleCheck(turn: Turn): void {
    void this.#runs.doubleCheck(turn)
  }

  /** Asks the last question again, in place of its failed answer. */
  retry(): void {
    const turn = this.turns.at(-1)
    if (!turn || this.running) return
    const { question, sql, metrics, pairing, include_all, run, corrects } = turn.request
    this.turns = this.turns.slice(0, -1)
    this.ask(question, turn.isGoal, { sql, metrics, pairing, include_all, replaces: run, corrects })
  }

  /** Puts the last question back in the composer, ahead of anything typed there since. */
  edit(): void {
    const question = this.turns.at(-1)?.request.question ?? ''
    if (!this.unsent.includes(question)) this.unsent = `${question}\n${this.unsent}`.trim()
  }

  async rename(title: string): Promise<void> {
    await this.#backend.renameConversation(this.id, title)
    this.storedTitle = title
  }
}
