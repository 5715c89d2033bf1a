import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { Arrangement, Job, Result, ResultRef } from '../bridge/types'
import { newId } from '../conversation/ids'
import { decimal, monthFirst } from '../values/locale'
import { fitRows } from './columns'
import type { Block } from './cursor'
import { ResultRows } from './rows.svelte'

/** A result as the user has sorted and filtered it. */
export class Sheet {
  readonly database: string
  readonly original: Result
  sort = $state.raw<Arrangement['sort']>(null)
  filters = $state<Arrangement['filters']>([])
  shown: Result
  rows: ResultRows
  /** The run that is arranging the rows, if any. */
  arranging = $state<string>()
  failure = $state('')
  readonly #backend: Backend
  /** The arrangement of the rows that are shown, or on their way. */
  #applied: string

  constructor(database: string, result: Result, backend: Backend) {
    this.database = database
    this.original = result
    this.#backend = backend
    this.shown = $state.raw(result)
    this.rows = $state.raw(this.#rowsOf(result))
    this.#applied = JSON.stringify(this.arrangement)
  }

  get arrangement(): Arrangement {
    const filters = $state.snapshot(this.filters).filter(({ text, values }) => text.trim() || values?.length)
    return { sort: this.sort, filters, decimal, month_first: monthFirst }
  }

  get ref(): ResultRef {
    return { database: this.database, result: this.shown.id }
  }

  job(): Job {
    return { run: newId(), database: this.database }
  }

  /** Goes from ascending to descending, and then back to the query's own order. */
  sortBy(column: number): Promise<void> {
    const same = this.sort?.column === column
    this.sort = same && this.sort?.descending ? null : { column, descending: same }
    return this.arrange()
  }

  /** Arranges the rows anew, and stops any arranging that is still going on. */
  async arrange(): Promise<void> {
    const { arrangement } = this
    const wanted = JSON.stringify(arrangement)
    if (wanted === this.#applied) return
    this.#applied = wanted
    this.#stop()
    this.failure = ''
    if (!arrangement.sort && arrangement.filters.length === 0) return this.#show(this.original)
    const job = this.job()
    this.arranging = job.run
    try {
      const arranged = await this.#backend.arrange(job, this.original.id, arrangement)
      if (this.arranging === job.run) this.#show(arranged)
      else this.#free(arranged)
    } catch (failure) {
      if (this.arranging !== job.run) return
      // What was typed stays, so that it can be corrected.
      this.sort = null
      this.#applied = ''
      this.#show(this.original)
      this.failure = toProblem(failure).message
    }
    if (this.arranging === job.run) this.arranging = undefined
  }

  async copy(block: Block, headings: boolean): Promise<void> {
    await this.#backend.copyText(await this.#backend.rangeText(this.ref, { ...block, headings, decimal }))
  }

  close(): void {
    this.#stop()
    this.rows.close()
    this.#free(this.shown)
  }

  #stop(): void {
    if (this.arranging) this.#backend.stop(this.arranging).catch(() => undefined)
    this.arranging = undefined
  }

  #show(result: Result): void {
    this.rows.close()
    this.#free(this.shown)
    this.shown = result
    this.rows = this.#rowsOf(result, this.rows)
  }

  #free({ id }: Result): void {
    if (id !== this.original.id)
      this.#backend.closeResult({ database: this.database, result: id }).catch(() => undefined)
  }

  #rowsOf({ id, preview }: Result, before?: ResultRows): ResultRows {
    const fetchPage = (offset: number, limit: number) =>
      this.#backend.page({ database: this.database, result: id }, offset, limit)
    const rows = new ResultRows({ ...this.original, preview }, fetchPage)
    if (before) rows.columns = fitRows(before.columns, preview.rows)
    return rows
  }
}
