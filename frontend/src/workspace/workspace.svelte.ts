import { toProblem } from '../bridge/problem'
import type { Backend } from '../bridge/backend'
import type { Database, Recent, SampleName } from '../bridge/types'
import type { Runs } from '../conversation/runs'
import { OpenDatabase } from './openDatabase.svelte'

/** The databases that are open, and the opening of more. A failure leaves the open ones as they are. */
export class Workspace {
  databases = $state.raw<OpenDatabase[]>([])
  current = $state.raw<OpenDatabase>()
  /** The name of what is being opened, or empty. */
  opening = $state('')
  failure = $state.raw<{ title: string; message: string }>()
  recent = $state.raw<Recent>({ files: [], notice: '' })
  readonly #backend: Backend
  readonly #runs: Runs
  #queue = Promise.resolve()

  constructor(backend: Backend, runs: Runs) {
    this.#backend = backend
    this.#runs = runs
  }

  /** Opens the databases that were left open, and in front of them the file that the app was started with. */
  async resume(): Promise<void> {
    await this.#list(this.#backend.recent())
    const left = this.recent.files.filter(({ was_open, missing }) => was_open && !missing)
    const launched = await this.#backend.launchFile().catch(this.#failAs('Could not start'))
    const paths = [...left.map(({ path }) => path).reverse(), launched ?? '']
    if (paths.some(Boolean)) await this.openFiles(paths)
  }

  unlist(path: string): Promise<void> {
    return this.#list(this.#backend.unlist(path))
  }

  async #list(recent: Promise<Recent>): Promise<void> {
    this.recent = (await recent.catch(this.#failAs('Could not read your recent files'))) ?? this.recent
  }

  pickFile(): Promise<void> {
    return this.#openChosen(this.#backend.pickFile())
  }

  async openFiles(paths: string[]): Promise<void> {
    this.failure = undefined
    for (const path of paths.filter(Boolean)) {
      await this.#enqueue(`“${path.split(/[\\/]/).at(-1)}”`, () => this.#backend.openDatabase(path))
    }
  }

  openSample(name: SampleName): Promise<void> {
    this.failure = undefined
    return this.#enqueue('the sample', () => this.#backend.openSample(name))
  }

  async close(open: OpenDatabase): Promise<void> {
    this.databases = this.databases.filter((other) => other !== open)
    if (this.current === open) this.current = this.databases.at(-1)
    await this.#backend.closeDatabase(open.database.id).catch(this.#failAs(`Could not close “${open.database.name}”`))
    await this.#list(this.#backend.recent())
  }

  async #openChosen(choice: Promise<string>): Promise<void> {
    const path = await choice.catch(this.#failAs('Could not choose a file'))
    if (path) await this.openFiles([path])
  }

  /** One at a time, so that the file given last ends up in front. */
  #enqueue(name: string, open: () => Promise<Database>): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      this.opening = name
      await open()
        .then((database) => this.#show(database))
        .catch(this.#failAs(`Could not open ${name}`))
      this.opening = ''
    })
    return this.#queue
  }

  async #show(database: Database): Promise<void> {
    const known = this.databases.find((open) => open.database.path === database.path)
    this.current = known ?? new OpenDatabase(database, this.#backend, this.#runs)
    void this.current.listConversations()
    if (!known) this.databases = [...this.databases, this.current]
    else if (known.database.id !== database.id) await this.#backend.closeDatabase(database.id)
  }

  #failAs(title: string): (failure: unknown) => undefined {
    return (failure) => {
      this.failure = { title, message: toProblem(failure).message }
    }
  }
}
