import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { ReviewFinding, Step } from '../bridge/types'
import { newId } from '../conversation/ids'
import { changeOf } from './changes'
import type { DatabaseDefinitions } from './definitions.svelte'

/** This stands among the reviewed findings once the user has skipped the first look. */
const FIRST_LOOK = 'first look'

/** One piece of work that gives findings. Starting it again ends the earlier try. */
class Search {
  findings = $state.raw<ReviewFinding[]>([])
  /** Empty unless it is going on. */
  run = $state('')
  finished = $state(false)
  failure = $state('')
  readonly #backend: Backend

  constructor(backend: Backend) {
    this.#backend = backend
  }

  async start(work: (run: string) => Promise<ReviewFinding[]>): Promise<void> {
    this.stop()
    const run = (this.run = newId())
    this.failure = ''
    try {
      const findings = await work(run)
      if (this.run !== run) return
      this.findings = findings
      this.finished = true
    } catch (failure) {
      if (this.run !== run) return
      this.failure = toProblem(failure).message
    }
    this.run = ''
  }

  stop(): void {
    if (this.run) this.#backend.stop(this.run).catch(() => undefined)
    this.run = ''
  }
}

/** What there is to know of a database before trusting a total, and the metrics that a model suggests for it. */
export class Review {
  readonly looking: Search
  readonly suggesting: Search
  /** The calls to a model that suggesting has made. */
  sent = $state.raw<Step[]>([])
  /** The ids of the cards in the order in which they were shown, so that one comes back to its place after Undo. */
  #places: string[] = []
  readonly #definitions: DatabaseDefinitions
  readonly #backend: Backend

  constructor(definitions: DatabaseDefinitions, backend: Backend) {
    this.looking = new Search(backend)
    this.suggesting = new Search(backend)
    this.#definitions = definitions
    this.#backend = backend
  }

  /** True for a database of which nothing is defined, until the user has skipped the review. */
  get isDue(): boolean {
    const { current } = this.#definitions
    return (
      !!current && !current.problem && current.lines.length === 0 && !current.content.reviewed?.includes(FIRST_LOOK)
    )
  }

  get begun(): boolean {
    return !!this.looking.run || this.looking.finished || this.looking.findings.length > 0
  }

  /** Picks out the findings that the user has neither settled nor put aside. */
  open({ findings }: Search): ReviewFinding[] {
    const definitions = this.#definitions
    return findings.filter(
      ({ id, choices }) =>
        !definitions.content.reviewed?.includes(id) && !choices.some((choice) => definitions.includes(choice)),
    )
  }

  /** Shows findings as they come. Those of an earlier look keep their places, and get new figures. */
  look(): Promise<void> {
    const { looking } = this
    const known = looking.finished ? looking.findings.map(({ id }) => id) : []
    const earlier = (this.#places = [...this.#places, ...known.filter((id) => !this.#places.includes(id))])
    const placeOf = ({ id }: ReviewFinding) => (earlier.includes(id) ? earlier.indexOf(id) : earlier.length)
    const ranked = (all: ReviewFinding[]) => [...all].sort((a, b) => placeOf(a) - placeOf(b) || b.weight - a.weight)
    return looking.start(async (run) => {
      const stopListening = this.#backend.onRunEvent((event) => {
        if (event.type !== 'finding' || event.run !== run || run !== looking.run) return
        looking.findings = ranked([...looking.findings.filter(({ id }) => id !== event.finding.id), event.finding])
      })
      return ranked(await this.#backend.review({ run, database: this.#definitions.database }).finally(stopListening))
    })
  }

  suggest(): Promise<void> {
    return this.suggesting.start(async (run) => {
      const { findings, steps } = await this.#backend.suggestMetrics({ run, database: this.#definitions.database })
      this.sent = [...this.sent, ...steps.filter(({ kind }) => kind === 'model')]
      return findings
    })
  }

  async putAside({ id, title }: ReviewFinding): Promise<void> {
    await this.#definitions.define(changeOf({ reviewed: [id] }), `Left as it is: ${title}`)
  }

  async skip(): Promise<void> {
    this.looking.stop()
    await this.#definitions.define(changeOf({ reviewed: [FIRST_LOOK] }), '')
  }
}
