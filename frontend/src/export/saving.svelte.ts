import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { Job, Reconciling, ReportFormat, RowFormat, Saved } from '../bridge/types'
import { newId } from '../conversation/ids'
import type { Sheet } from '../grid/sheet.svelte'
import { countOf } from '../values/quantities'

const BRIEF_MS = 4000

/** Saves files and copies cells, and tells how that goes. */
export class Saving {
  /** The exports that are going on. `total` is undefined where it is not known. */
  exports = $state.raw<{ run: string; rows: number; total: number | undefined }[]>([])
  outcome = $state.raw<{ tone: 'good' | 'caution' | 'bad'; message: string }>()
  readonly #backend: Backend

  constructor(backend: Backend) {
    this.#backend = backend
  }

  async rows(sheet: Sheet, format: RowFormat, title: string): Promise<void> {
    const job = sheet.job()
    const total = sheet.rows.complete && !sheet.rows.notice ? sheet.rows.total : undefined
    const stopListening = this.#backend.onRunEvent((event) => {
      if (event.run !== job.run || event.type !== 'progress') return
      const progress = { run: job.run, rows: event.rows ?? 0, total }
      const isListed = this.exports.some(({ run }) => run === job.run)
      this.exports = isListed
        ? this.exports.map((one) => (one.run === job.run ? progress : one))
        : [...this.exports, progress]
    })
    const saving = this.#backend.export(job, {
      result: sheet.original.id,
      arrangement: sheet.arrangement,
      format,
      title,
    })
    await this.#tell(saving.then((saved) => describe(saved, `${countOf(saved.rows, 'row')} as `)))
    stopListening()
    this.exports = this.exports.filter(({ run }) => run !== job.run)
  }

  /** `make` gives the file in base 64. */
  file(title: string, ending: string, make: () => Promise<string>): Promise<void> {
    return this.#tell(
      make().then(async (content) => describe(await this.#backend.saveFile(title, ending, content), '')),
    )
  }

  problemReport(): Promise<void> {
    return this.#tell(this.#backend.saveProblemReport().then((saved) => describe(saved, '')))
  }

  reconciliation(database: string, wanted: Reconciling): Promise<void> {
    const saving = this.#backend.exportReconciliation({ run: newId(), database }, wanted)
    return this.#tell(saving.then((saved) => describe(saved, '')))
  }

  board(job: Job, board: string, format: ReportFormat): Promise<void> {
    return this.#tell(this.#backend.exportBoard(job, board, format).then((saved) => describe(saved, '')))
  }

  definitions(database: string): Promise<void> {
    return this.#tell(this.#backend.exportDefinitions(database).then((saved) => describe(saved, '')))
  }

  copy(copy: () => Promise<void>): Promise<void> {
    return this.#tell(copy().then(() => ({ tone: 'good', message: 'Copied. You can paste it into a spreadsheet.' })))
  }

  cancel(run: string): Promise<void> {
    return this.#backend.stop(run)
  }

  async #tell(work: Promise<Saving['outcome']>): Promise<void> {
    this.outcome = undefined
    const outcome = await work.catch((failure: unknown): Saving['outcome'] => {
      const { kind, message } = toProblem(failure)
      return kind === 'stopped' ? undefined : { tone: 'bad', message }
    })
    this.outcome = outcome
    if (outcome?.tone === 'good') setTimeout(() => this.outcome === outcome && (this.outcome = undefined), BRIEF_MS)
  }
}

const savings = new WeakMap<Backend, Saving>()

/** Gives the one Saving that the whole page shares, so that an export outlives the table that started it. */
export function savingFor(backend: Backend): Saving {
  const saving = savings.get(backend) ?? new Saving(backend)
  savings.set(backend, saving)
  return saving
}

function describe({ name, notice }: Saved, what: string): Saving['outcome'] {
  return name ? { tone: notice ? 'caution' : 'good', message: `Saved ${what}“${name}”. ${notice}` } : undefined
}
