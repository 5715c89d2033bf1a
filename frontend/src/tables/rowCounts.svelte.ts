import { SvelteMap } from 'svelte/reactivity'

/** Counts tables one at a time and only when wanted, since a count may read a whole table. */
export class RowCounts {
  readonly #counts = new SvelteMap<string, number | null>()
  readonly #count: (table: string) => Promise<number>
  #wanted: string[] = []
  #counting = false

  constructor(count: (table: string) => Promise<number>) {
    this.#count = count
  }

  /** Undefined until counted; null if the table could not be counted. */
  of(table: string): number | null | undefined {
    return this.#counts.get(table)
  }

  /** Replaces the tables that are waiting to be counted. */
  async want(tables: string[]): Promise<void> {
    this.#wanted = tables
    if (this.#counting) return
    this.#counting = true
    for (let table = this.#next(); table !== undefined; table = this.#next()) {
      this.#counts.set(table, await this.#count(table).catch(() => null))
    }
    this.#counting = false
  }

  #next(): string | undefined {
    return this.#wanted.find((table) => !this.#counts.has(table))
  }
}
