import type { Answer, Chart, DoubleCheck, Problem, Result, RunEvent, Step } from '../bridge/types'
import { newId } from './ids'

export type Checking =
  | { state: 'running'; run: string; startedAt: number }
  | { state: 'done'; check: DoubleCheck }
  | { state: 'failed'; problem: Problem }

/** One question, and its answer as far as it has come. */
export class Turn {
  readonly run = newId()
  readonly startedAt = Date.now()
  readonly question: string
  steps = $state.raw<Step[]>([])
  draft = $state('')
  result = $state.raw<Result | null>(null)
  chart = $state.raw<Chart | null>(null)
  /** Null while the run goes on. */
  answer = $state.raw<Answer | null>(null)
  stopping = $state(false)
  /** The double-check of the answer, once one is asked for. */
  checking = $state.raw<Checking>()

  constructor(question: string) {
    this.question = question
  }

  /** What is happening now, in plain words. */
  get activity(): string {
    if (this.stopping) return 'Stopping'
    return (this.steps.findLast(({ status }) => status === 'running') ?? this.steps.at(-1))?.label ?? 'Getting started'
  }

  apply(event: RunEvent): void {
    switch (event.type) {
      case 'step':
        this.steps = [...this.steps.filter(({ index }) => index !== event.step.index), event.step].sort(
          (a, b) => a.index - b.index,
        )
        break
      case 'text':
        this.draft += event.text
        break
      case 'discard':
        this.draft = ''
        break
      case 'result':
        this.#show(event)
        break
      case 'end':
        this.#show(event.answer)
        this.answer = event.answer
    }
  }

  /** Ends a turn whose run never started. */
  fail(problem: Problem): void {
    this.answer = {
      status: 'failed',
      text: '',
      problem,
      warnings: [],
      caveats: [],
      figures: [],
      explanation: [],
      choices: [],
      steps: [],
      sql: '',
      result: null,
      chart: null,
      model: '',
      duration_ms: 0,
    }
  }

  #show({ result, chart }: Pick<Answer, 'result' | 'chart'>): void {
    this.result = result
    // The answer usually repeats the chart, and drawing it again would flicker.
    if (JSON.stringify(chart) !== JSON.stringify(this.chart)) this.chart = chart
  }
}
