import { SvelteSet } from 'svelte/reactivity'
import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { DateUnit, Request, Tile } from '../bridge/types'
import { newId } from '../conversation/ids'
import { Task } from '../ui/task.svelte'

/** A database's pinned answers. */
export class Board {
  readonly database: string
  readonly task = new Task()
  /** Undefined until the tiles have been read. */
  tiles = $state.raw<Tile[]>()
  /** The tiles that are being refreshed, or wait to be. */
  readonly refreshing = new SvelteSet<string>()
  readonly #backend: Backend
  #queue = Promise.resolve()
  #run = ''

  constructor(database: string, backend: Backend) {
    this.database = database
    this.#backend = backend
  }

  async load(): Promise<void> {
    await this.task.run(async () => (this.tiles = await this.#backend.board(this.database)))
    await this.refresh(this.tiles?.filter(({ answer, pin }) => !answer && !pin.failure))
  }

  async pin(request: Request): Promise<void> {
    await this.#backend.pinAnswer({ ...request, run: newId() }, request.run)
  }

  /** Refreshes one tile at a time, so that a board does not crowd out a question. */
  refresh(tiles = this.tiles ?? []): Promise<void> {
    for (const tile of tiles.filter(({ run }) => !this.refreshing.has(run))) {
      this.refreshing.add(tile.run)
      this.#queue = this.#queue.then(() => this.#refreshOne(tile))
    }
    return this.#queue
  }

  async stop(): Promise<void> {
    this.refreshing.clear()
    await this.#backend.stop(this.#run)
  }

  async rename(tile: Tile, title: string): Promise<void> {
    if (await this.task.run(() => this.#backend.renameTile(tile.run, title)))
      this.#put({ ...tile, pin: { ...tile.pin, title } })
  }

  /** Stores how a tile's dates move, and refreshes it. A refresh that is already under way finishes first. */
  moveDates(tile: Tile, unit: DateUnit): Promise<void> {
    const chosen: Tile = { ...tile, pin: { ...tile.pin, dates: { moves: unit, said_by: 'user' } } }
    this.#put(chosen)
    this.#queue = this.#queue.then(async () => {
      if (!(await this.task.run(() => this.#backend.moveDates(tile.run, unit)))) return this.#put(tile)
      this.refreshing.add(tile.run)
      await this.#refreshOne(chosen)
    })
    return this.#queue
  }

  async unpin({ run }: Tile): Promise<void> {
    if (await this.task.run(() => this.#backend.unpin(run))) this.tiles = this.tiles?.filter((tile) => tile.run !== run)
  }

  async #refreshOne(tile: Tile): Promise<void> {
    if (!this.refreshing.has(tile.run)) return
    this.#run = newId()
    try {
      this.#put(await this.#backend.refresh({ run: this.#run, database: this.database }, tile.run))
    } catch (failure) {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.#put({ ...tile, pin: { ...tile.pin, failure: message } })
    }
    this.refreshing.delete(tile.run)
  }

  #put(changed: Tile): void {
    this.tiles = this.tiles?.map((tile) => (tile.run === changed.run ? changed : tile))
  }
}
