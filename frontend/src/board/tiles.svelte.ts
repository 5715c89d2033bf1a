import { SvelteSet } from 'svelte/reactivity'
import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { DateUnit, Tile, TileChoices } from '../bridge/types'
import { newId } from '../conversation/ids'
import type { Task } from '../ui/task.svelte'

/** This leaves one of a database's four queries at a time to a question. */
const AT_ONCE = 3

/** The tiles of all a database's boards, and their refreshing. */
export class Tiles {
  readonly database: string
  all = $state.raw<Tile[]>([])
  /** The tiles that are being refreshed, or wait to be. */
  readonly refreshing = new SvelteSet<string>()
  readonly #backend: Backend
  readonly #task: Task
  #waiting: string[] = []
  /** The refreshes that are under way, by tile. */
  #running: Record<string, { run: string; ended: Promise<void> }> = {}

  constructor(database: string, backend: Backend, task: Task) {
    this.database = database
    this.#backend = backend
    this.#task = task
  }

  find(id: string): Tile | undefined {
    return this.all.find(({ run }) => run === id)
  }

  async load(): Promise<void> {
    this.all = await this.#backend.board(this.database)
  }

  /** Runs tiles again, and shows each as it arrives. One that is under way starts afresh, as its choices may be old. */
  async refresh(ids: string[]): Promise<void> {
    await this.stop(ids)
    for (const id of ids.filter((one) => !this.refreshing.has(one))) {
      this.refreshing.add(id)
      this.#waiting.push(id)
    }
    await Promise.all(Array.from({ length: AT_ONCE }, () => this.#work()))
  }

  async stop(ids = [...this.refreshing]): Promise<void> {
    this.#waiting = this.#waiting.filter((id) => !ids.includes(id))
    const running = ids.flatMap((id) => this.#running[id] ?? [])
    await Promise.allSettled(running.flatMap(({ run, ended }) => [this.#backend.stop(run), ended]))
    for (const id of ids) if (!this.#waiting.includes(id) && !this.#running[id]) this.refreshing.delete(id)
  }

  async rename({ run }: Tile, title: string): Promise<void> {
    if (await this.#task.run(() => this.#backend.renameTile(run, title))) this.#amend(run, { title })
  }

  /** Stores how a tile's dates move, and refreshes it. */
  async moveDates({ run, pin }: Tile, unit: DateUnit): Promise<void> {
    this.#amend(run, { dates: { moves: unit, said_by: 'user' } })
    if (await this.#task.run(() => this.#backend.moveDates(run, unit))) await this.refresh([run])
    else this.#amend(run, { dates: pin.dates })
  }

  async choose({ run, pin: { own_dates, alert } }: Tile, changed: TileChoices): Promise<void> {
    const choices = { own_dates, alert, ...changed }
    if (!(await this.#task.run(() => this.#backend.setTile(run, choices)))) return
    this.#amend(run, choices)
    await this.refresh([run])
  }

  async #work(): Promise<void> {
    while (Object.keys(this.#running).length < AT_ONCE) {
      const id = this.#waiting.shift()
      if (id === undefined) return
      const run = newId()
      const ended = this.#refreshOne(id, run)
      this.#running[id] = { run, ended }
      await ended
    }
  }

  async #refreshOne(id: string, run: string): Promise<void> {
    try {
      const refreshed = await this.#backend.refresh({ run, database: this.database }, id)
      this.all = this.all.map((tile) => (tile.run === id ? refreshed : tile))
    } catch (failure) {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.#amend(id, { failure: message })
    }
    this.#running = Object.fromEntries(Object.entries(this.#running).filter(([tile]) => tile !== id))
    this.refreshing.delete(id)
  }

  #amend(id: string, changed: Partial<Tile['pin']>): void {
    this.all = this.all.map((tile) => (tile.run === id ? { ...tile, pin: { ...tile.pin, ...changed } } : tile))
  }
}
