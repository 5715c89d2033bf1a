import { SvelteMap } from 'svelte/reactivity'
import { toProblem } from '../bridge/problem'
import type { Cell, Page, Result } from '../bridge/types'
import { fitRows, layOutColumns, type ColumnLayout } from './columns'

const PAGE_ROWS = 100
const MOST_HELD_ROWS = 2000
const POLL_MS = 300

type FetchPage = (offset: number, limit: number) => Promise<Page>

/** The rows of a result around those on screen, fetched one page at a time. */
export class ResultRows {
  columns: ColumnLayout[]
  total = $state(0)
  complete = $state(false)
  notice = $state('')
  /** Why fetching stopped, or empty. */
  failure = $state('')
  readonly #rows = new SvelteMap<number, Cell[]>()
  readonly #fetchPage: FetchPage
  #from = 0
  #to = 0
  #fetching = false
  #closed = false

  constructor({ columns, preview }: Result, fetchPage: FetchPage) {
    this.#fetchPage = fetchPage
    this.columns = $state.raw(layOutColumns(columns, preview.rows))
    this.#keep(0, preview)
  }

  /** Undefined until the row has been fetched. */
  at(index: number): Cell[] | undefined {
    return this.#rows.get(index)
  }

  /** Asks for the rows from `first` up to `end`, in place of any asked for before. */
  want(first: number, end: number): Promise<void> {
    this.#from = Math.floor(first / PAGE_ROWS) * PAGE_ROWS
    this.#to = Math.ceil(end / PAGE_ROWS) * PAGE_ROWS
    return this.#fetch()
  }

  retry(): Promise<void> {
    this.failure = ''
    return this.#fetch()
  }

  close(): void {
    this.#closed = true
  }

  async #fetch(): Promise<void> {
    if (this.#fetching || this.failure) return
    this.#fetching = true
    try {
      while (!this.#closed && (!this.complete || this.#firstMissing() !== undefined)) await this.#fetchNext()
    } catch (failure) {
      this.failure = toProblem(failure).message
    }
    this.#fetching = false
  }

  async #fetchNext(): Promise<void> {
    const missing = this.#firstMissing()
    if (missing === undefined) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS))
      this.#keep(0, await this.#fetchPage(0, 1))
      return
    }
    const page = await this.#fetchPage(missing, PAGE_ROWS)
    if (page.rows.length === 0 && missing < page.total) throw new Error('some rows are missing.')
    this.columns = fitRows(this.columns, page.rows)
    this.#keep(missing, page)
  }

  #firstMissing(): number | undefined {
    for (let index = this.#from; index < Math.min(this.#to, this.total); index++) {
      if (!this.#rows.has(index)) return index
    }
  }

  #keep(offset: number, page: Page): void {
    if (this.#rows.size > MOST_HELD_ROWS) {
      for (const index of [...this.#rows.keys()]) {
        if (index < this.#from || index >= this.#to) this.#rows.delete(index)
      }
    }
    page.rows.forEach((row, index) => this.#rows.set(offset + index, row))
    this.total = page.total
    this.complete = page.complete
    this.notice = page.notice
  }
}
