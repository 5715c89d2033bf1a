import type { Backend } from '../bridge/backend'
import type { BoardItem, BoardLayout, Job, Schedule } from '../bridge/types'
import { newId } from '../conversation/ids'
import { Task } from '../ui/task.svelte'
import { freeName, tilesOf } from './layout'
import { Tiles } from './tiles.svelte'

/** What the rest of the window does for the boards. */
export interface BoardHost {
  show(): void
  /** Called after a refresh, which may have found that the data has changed. */
  refreshed(): void
}

/** A database's boards, and the one that is shown. */
export class Boards {
  readonly database: string
  readonly task = new Task()
  readonly tiles: Tiles
  /** Empty until the boards have been read. */
  all = $state.raw<BoardLayout[]>([])
  shownId = $state('')
  readonly #backend: Backend
  readonly #host: BoardHost | undefined
  #isListed = false

  constructor(database: string, backend: Backend, host?: BoardHost) {
    this.database = database
    this.tiles = new Tiles(database, backend, this.task)
    this.#backend = backend
    this.#host = host
  }

  get shown(): BoardLayout | undefined {
    return (
      this.all.find(({ id }) => id === this.shownId) ?? this.all.find(({ items }) => items.length > 0) ?? this.all[0]
    )
  }

  job(): Job {
    return { run: newId(), database: this.database }
  }

  /** Reads the boards without their tiles, unless that has been done. */
  listOnce(): void {
    if (this.#isListed) return
    this.#isListed = true
    this.#list().catch(() => (this.#isListed = false))
  }

  /** Reads the boards with their tiles, and runs those of one board that have never run. */
  async open(id = this.shownId): Promise<void> {
    await this.task.run(() => this.tiles.load().then(() => this.#list()))
    this.shownId = id
    const unrun = tilesOf(this.shown).filter((tile) => {
      const found = this.tiles.find(tile)
      return found && !found.answer && !found.pin.failure && !this.tiles.refreshing.has(tile)
    })
    await this.tiles.refresh(unrun)
  }

  async refresh(): Promise<void> {
    await this.tiles.refresh(tilesOf(this.shown))
    this.#host?.refreshed()
  }

  async pin(answered: string, board: string): Promise<void> {
    await this.#backend.pinTo(this.job(), answered, board)
    await this.#list()
  }

  /** Stores a change to the board that is shown. Its tiles follow a new period or filter at once. */
  async change(changed: Partial<BoardLayout>): Promise<boolean> {
    const { shown, all } = this
    if (!shown) return false
    // It is shown at once, so that a second change builds on this one.
    this.all = all.map((board) => (board === shown ? { ...shown, ...changed } : board))
    const saved = await this.task.run(() => this.#backend.saveBoard(this.database, { ...shown, ...changed }))
    if (!saved) this.all = all
    else if ('period' in changed || 'filters' in changed) void this.tiles.refresh(tilesOf(shown))
    return saved
  }

  changeItem(id: string, changed: Partial<BoardItem>): Promise<boolean> {
    return this.change({ items: this.shown?.items.map((item) => (item.id === id ? { ...item, ...changed } : item)) })
  }

  async removeItem({ id, kind }: BoardItem): Promise<void> {
    if (kind !== 'tile') await this.change({ items: this.shown?.items.filter((item) => item.id !== id) })
    else await this.task.run(() => this.#backend.unpin(id).then(() => this.#list()))
  }

  async add(): Promise<void> {
    const blank = { id: '', name: freeName(this.all), period: '', filters: [], items: [], queries: [], folder: '' }
    await this.task.run(async () => {
      const id = await this.#backend.saveBoard(this.database, blank)
      await this.#list()
      this.shownId = id
    })
  }

  async delete({ id }: BoardLayout): Promise<void> {
    await this.tiles.stop()
    await this.task.run(() => this.#backend.deleteBoard(this.job(), id).then(() => this.#list()))
  }

  /** Drafts a monthly review from the definitions, and shows it. It rejects if there is nothing to draft from. */
  async draft(): Promise<void> {
    this.shownId = await this.#backend.draftReview(this.job())
    this.#host?.show()
    void this.open()
  }

  /** With no schedule, this removes the board's. */
  async schedule({ id }: BoardLayout, schedule?: Schedule, password = ''): Promise<void> {
    try {
      await (schedule
        ? this.#backend.schedule(this.job(), id, schedule, password)
        : this.#backend.unschedule(this.job(), id))
    } finally {
      await this.#list()
    }
  }

  async chooseFolder({ id }: BoardLayout): Promise<void> {
    await this.#backend.chooseReportFolder(id)
    await this.#list()
  }

  async #list(): Promise<void> {
    this.all = await this.#backend.boards(this.database)
  }
}
