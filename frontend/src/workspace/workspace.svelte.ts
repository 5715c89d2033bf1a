import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import { acrossReload } from '../bridge/reload'
import type { Database, Recent, SampleName } from '../bridge/types'
import { ConnectionForm } from '../connection/form.svelte'
import type { Runs } from '../conversation/runs'
import { Importing } from '../spreadsheets/importing.svelte'
import { Activity } from './activity.svelte'
import { OpenDatabase, type Bookmark } from './openDatabase.svelte'

/** The databases that are open, and the opening of more. A failure leaves the open ones as they are. */
export class Workspace {
  databases = $state.raw<OpenDatabase[]>([])
  current = $state.raw<OpenDatabase>()
  readonly opening: Activity
  failure = $state.raw<{ title: string; message: string }>()
  recent = $state.raw<Recent>({ files: [], notice: '' })
  /** Each of these is set while its dialog is open. */
  importing = $state.raw<Importing>()
  connecting = $state.raw<ConnectionForm>()
  joining = $state.raw<Database>()
  readonly #backend: Backend
  readonly #runs: Runs
  #queue = Promise.resolve()

  constructor(backend: Backend, runs: Runs) {
    this.#backend = backend
    this.#runs = runs
    this.opening = new Activity(runs)
  }

  /** After a reload, goes back to where the user was. Otherwise it opens what the app starts with. */
  async resume(): Promise<void> {
    // The earlier bookmarks stand until they have been followed, in case the page is reloaded again meanwhile.
    let earlier: Bookmark[] | undefined = acrossReload(
      'bookmarks',
      () => earlier ?? this.databases.map((open) => open.bookmark(open === this.current)),
    )
    const [launched] = await Promise.all([
      this.#backend.launchFiles().catch(this.#failAs('Could not start')),
      this.#rejoin().catch(this.#failAs('Could not start')),
      this.#list(this.#backend.recent()),
    ])
    await (earlier?.length ? this.#returnTo(earlier) : this.#start(launched ?? []))
    earlier = undefined
  }

  async #rejoin(): Promise<void> {
    const { databases, turns } = await this.#runs.rejoin()
    for (const database of databases) {
      const open = await this.#show(database)
      for (const turn of turns) if (turn.request.database === database.id) open.rejoin(turn)
    }
  }

  async #returnTo(bookmarks: Bookmark[]): Promise<void> {
    let front: OpenDatabase | undefined
    for (const bookmark of bookmarks) {
      const { path, name, inFront } = bookmark
      if (!this.#at(path)) await this.#open(path, `“${name}”`)
      await this.#at(path)?.returnTo(bookmark)
      if (inFront) front = this.#at(path)
    }
    this.current = front ?? this.current
  }

  #at(path: string): OpenDatabase | undefined {
    return this.databases.find((open) => open.database.path === path)
  }

  /** Opens the databases that were left open, and then brings to the front any that the app was started with. */
  async #start(launched: string[]): Promise<void> {
    const left = this.recent.files.filter(
      ({ path, was_open, missing }) => was_open && !missing && !launched.includes(path),
    )
    for (const { path, name } of left.reverse()) await this.#open(path, `“${name}”`)
    await this.#openNew(launched, false)
  }

  unlist(path: string): Promise<void> {
    return this.#list(this.#backend.unlist(path))
  }

  async #list(recent: Promise<Recent>): Promise<void> {
    this.recent = (await recent.catch(this.#failAs('Could not read your recent files'))) ?? this.recent
  }

  async pickFile(): Promise<void> {
    const paths = await this.#backend.pickFiles().catch(this.#failAs('Could not choose a file'))
    if (paths?.length) await this.openFiles(paths)
  }

  /** Spreadsheets go to the preview, from which they can be added to the database in front. */
  openFiles(paths: string[]): Promise<void> {
    this.failure = undefined
    return this.#openNew(paths, true)
  }

  /** Opens a file or a server in the way that it was last opened. */
  reopen(path: string, name: string): Promise<void> {
    this.failure = undefined
    return this.#open(path, `“${name}”`)
  }

  async #openNew(given: string[], mayJoin: boolean): Promise<void> {
    const paths: string[] = []
    for (const path of given)
      await this.#enqueue(titleOf(path), async () => void paths.push(await this.#backend.locate(path)))
    if (paths.length === 0) return
    const spreadsheets = (await this.#backend.spreadsheets(paths).catch(this.#failAs('Could not open the files'))) ?? []
    const databases = paths.filter((path) => !spreadsheets.includes(path))
    for (const path of databases) await this.#open(path)
    if (spreadsheets.length > 0)
      this.#import(spreadsheets, mayJoin || databases.length > 0 ? this.current?.database : undefined)
  }

  /** Shows how a database's spreadsheets are read. */
  review(open: OpenDatabase): void {
    open.readingUnseen = false
    this.#import([open.database.path], undefined)
  }

  #import(paths: string[], inFront: Database | undefined): void {
    this.importing?.activity.cancel()
    this.importing = new Importing(paths, inFront, this.#backend, new Activity(this.#runs), async (database) => {
      this.importing = undefined
      const shown = await this.#replace(database)
      shown.readingUnseen = false
    })
  }

  /** Opens a database anew, with these other sources joined to it. */
  join({ path, name }: Database, others: string[]): Promise<void> {
    this.joining = this.failure = undefined
    return this.#enqueue(`“${name}”`, async (run) => this.#replace(await this.#backend.join(run, path, others)))
  }

  /** Shows a database in place of the one that was open from the same path. */
  async #replace(database: Database): Promise<OpenDatabase> {
    const outdated = this.#at(database.path)
    this.databases = this.databases.filter((open) => open !== outdated)
    const shown = await this.#show(database)
    if (outdated) await this.#backend.closeDatabase(outdated.database.id)
    return shown
  }

  /** Opens the form for a server. If a location is given, the form is filled from it. */
  connect(location = ''): ConnectionForm {
    this.connecting = new ConnectionForm(this.#backend, new Activity(this.#runs), async ({ location, notice }) => {
      this.connecting = undefined
      this.failure = undefined
      await this.#open(location)
      if (notice) this.recent = { ...this.recent, notice }
    })
    if (location) void this.connecting.paste(location)
    return this.connecting
  }

  openSample(name: SampleName): Promise<void> {
    this.failure = undefined
    return this.#enqueue('the sample', async () => this.#show(await this.#backend.openSample(name)))
  }

  /** Reads again the spreadsheets that have changed. */
  async reread(): Promise<void> {
    const open = this.current
    if (!open?.database.sheets.length || this.opening.doing || this.importing) return
    const changed = await this.opening
      .run('', (run) => this.#backend.reread({ run, database: open.database.id }))
      .catch((failure: unknown) =>
        toProblem(failure).kind === 'ambiguous'
          ? this.review(open)
          : this.#failAs('Could not read the file again')(failure),
      )
    if (changed) open.update(changed)
  }

  async close(open: OpenDatabase): Promise<void> {
    this.databases = this.databases.filter((other) => other !== open)
    if (this.current === open) this.current = this.databases.at(-1)
    await this.#backend.closeDatabase(open.database.id).catch(this.#failAs(`Could not close “${open.database.name}”`))
    await this.#list(this.#backend.recent())
  }

  #open(path: string, title = titleOf(path)): Promise<void> {
    return this.#enqueue(title, async (run) => {
      try {
        await this.#show(await this.#backend.openDatabase(run, path))
      } catch (failure) {
        const { kind } = toProblem(failure)
        if (kind === 'ambiguous') this.#import([path], undefined)
        else if (kind === 'wrong_password') this.connect(path).needsPassword = true
        else throw failure
      }
    })
  }

  /** Databases open one at a time, so that the file given last ends up in front. */
  #enqueue(name: string, open: (run: string) => Promise<unknown>): Promise<void> {
    this.#queue = this.#queue.then(
      async () => void (await this.opening.run(`Opening ${name}…`, open).catch(this.#failAs(`Could not open ${name}`))),
    )
    return this.#queue
  }

  async #show(database: Database): Promise<OpenDatabase> {
    const known = this.#at(database.path)
    const shown = (this.current = known ?? new OpenDatabase(database, this.#backend, this.#runs))
    void shown.listConversations()
    if (!known) this.databases = [...this.databases, shown]
    else if (known.database.id !== database.id) {
      // The file may have been replaced, as by a new upload. Spreadsheets are read again by other means.
      const { tables, caution } = database
      if (database.sheets.length === 0) known.update({ ...known.database, tables, caution })
      await this.#backend.closeDatabase(database.id)
    }
    return shown
  }

  #failAs(title: string): (failure: unknown) => undefined {
    return (failure) => {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.failure = { title, message }
    }
  }
}

/** A server's address is never shown, since it may hold a password. */
function titleOf(location: string): string {
  return location.includes('://') ? 'the database' : `“${location.split(/[\\/]/).at(-1)}”`
}
