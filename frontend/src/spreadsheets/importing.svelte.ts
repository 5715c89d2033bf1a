import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { Choices, Database, FilePreview, Import, TableChoices } from '../bridge/types'
import type { Activity } from '../workspace/activity.svelte'

const untouched: TableChoices = { skip: false, heading: 0, keep_all: false, readings: null }

/** Spreadsheets on their way in: what was understood of them, and the user's corrections. */
export class Importing {
  /** The database that the spreadsheets could be added to. */
  readonly host: Database | undefined
  readonly activity: Activity
  joined = $state(false)
  wanted = $state.raw<Import>()
  previews = $state.raw<FilePreview[]>([])
  failure = $state('')
  /** False while the previews do not yet reflect the user's latest corrections. */
  #upToDate = $state(false)
  readonly #paths: string[]
  readonly #backend: Backend
  readonly #onopen: (database: Database) => Promise<void>

  constructor(
    paths: string[],
    inFront: Database | undefined,
    backend: Backend,
    activity: Activity,
    onopen: (database: Database) => Promise<void>,
  ) {
    this.host = inFront && !paths.includes(inFront.path) ? inFront : undefined
    this.activity = activity
    this.#paths = paths
    this.#backend = backend
    this.#onopen = onopen
    // Joining changes how any other kind of database is queried, so there the user must ask for it.
    void this.join(!!this.host && !this.host.sample && ['sqlite', 'spreadsheet'].includes(this.host.kind))
  }

  get canOpen(): boolean {
    const tables = this.previews.flatMap(({ path, tables }) => tables.filter(({ key }) => !this.sheet(path, key).skip))
    return (
      this.#upToDate &&
      !this.activity.doing &&
      (tables.length > 0 || !!this.wanted?.database) &&
      tables.every(({ questions }) => questions.length === 0)
    )
  }

  async join(joined: boolean): Promise<void> {
    this.joined = joined
    const [first = '', ...further] = joined && this.host ? [this.host.path, ...this.#paths] : this.#paths
    await this.#attempt(async () => {
      const wanted = await this.#backend.importOf(first, further)
      await this.#preview({
        ...wanted,
        files: wanted.files.map((file) => ({ ...file, choices: this.choices(file.path) ?? file.choices })),
      })
    })
  }

  choices(path: string): Choices | undefined {
    return this.wanted?.files.find((file) => file.path === path)?.choices
  }

  /** Gives the choices for a table by its key. Those for a whole sheet are under the sheet's name. */
  sheet(path: string, sheet: string): TableChoices {
    const sheets = this.choices(path)?.sheets ?? {}
    return (Object.hasOwn(sheets, sheet) ? sheets[sheet] : undefined) ?? untouched
  }

  correct(path: string, changes: Partial<Choices>): Promise<void> {
    return this.#change((files) =>
      files.map((file) => (file.path === path ? { path, choices: { ...file.choices, ...changes } } : file)),
    )
  }

  correctSheet(path: string, sheet: string, changes: Partial<TableChoices>): Promise<void> {
    return this.correct(path, {
      sheets: { ...this.choices(path)?.sheets, [sheet]: { ...this.sheet(path, sheet), ...changes } },
    })
  }

  /** Spreadsheets with no database are known by their first file, so that file cannot be taken out. */
  canRemove(path: string): boolean {
    return !!this.wanted?.database || this.wanted?.files[0]?.path !== path
  }

  remove(path: string): Promise<void> {
    return this.#change((files) => files.filter((file) => file.path !== path))
  }

  retry(): Promise<void> {
    return this.wanted ? this.#change((files) => files) : this.join(this.joined)
  }

  get isStuck(): boolean {
    return !this.#upToDate && !this.activity.doing && (!!this.wanted || !!this.failure)
  }

  async open(): Promise<void> {
    const { wanted } = this
    if (wanted)
      await this.#attempt(async () =>
        this.#onopen(await this.activity.run('Opening…', (run) => this.#backend.openImport(run, wanted))),
      )
  }

  async #change(change: (files: Import['files']) => Import['files']): Promise<void> {
    const { wanted } = this
    if (wanted) await this.#attempt(() => this.#preview({ ...wanted, files: change(wanted.files) }))
  }

  async #preview(wanted: Import): Promise<void> {
    this.wanted = wanted
    this.#upToDate = false
    const previews = await this.activity.run('Reading…', (run) => this.#backend.preview(run, wanted))
    if (this.wanted !== wanted) return
    this.previews = previews
    this.#upToDate = true
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    this.failure = ''
    await work().catch((failure: unknown) => {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.failure = message
    })
  }
}
