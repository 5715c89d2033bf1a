import type {
  Answer,
  Chart,
  DoubleCheck,
  Given,
  Note,
  Problem,
  Request,
  Result,
  RunEvent,
  Step,
  StoredTurn,
} from '../bridge/types'

export type Checking =
  | { state: 'running'; run: string; startedAt: number }
  | { state: 'done'; check: DoubleCheck }
  | { state: 'failed'; problem: Problem }

/** One question or goal, and its answer as far as it has come. */
export class Turn {
  readonly request: Request
  readonly isGoal: boolean
  askedAt = Date.now()
  startedAt = Date.now()
  /** The parts of an answer, or the questions put towards a goal, whose report cites the first as [1]. */
  findings = $state.raw<Turn[]>([])
  steps = $state.raw<Step[]>([])
  draft = $state('')
  result = $state.raw<Result | null>(null)
  chart = $state.raw<Chart | null>(null)
  /** Null while the run goes on. */
  answer = $state.raw<Answer | null>(null)
  /** Set while the question is not sent, because there is no model to answer it yet. */
  held = $state(false)
  stopping = $state(false)
  /** The double-check of the answer, once one is asked for. */
  checking = $state.raw<Checking>()
  /** The note that the model took after this answer, until the user has judged it. */
  learnt = $state.raw<Note | null>(null)
  /** The steps of double-checks and of taking a note. */
  laterSteps = $state.raw<Step[]>([])
  verdict = $state<'right' | 'wrong'>()

  constructor(request: Request, isGoal = false) {
    this.request = request
    this.isGoal = isGoal
  }

  /** A turn from an earlier run of the app. */
  static restore(stored: StoredTurn, database: string, conversation: string): Turn {
    const { run, question, sql, metrics, pairing, include_all, corrects, answer, check } = stored
    const turn = new Turn(
      { run, database, conversation, question, sql, metrics, pairing, include_all, corrects },
      stored.is_goal,
    )
    if (answer) turn.apply({ run, parent: '', sequence: 0, type: 'end', answer })
    else
      turn.fail({
        kind: 'interrupted',
        message: 'This was not answered: the app was closed first, or another window is still at work on it.',
      })
    turn.askedAt = stored.asked_at
    turn.verdict = stored.verdict
    turn.laterSteps = stored.later_steps ?? []
    turn.checking = check && { state: 'done', check }
    return turn
  }

  get given(): Given {
    return { run: this.request.run, question: this.request.question, sql: this.answer?.sql ?? '' }
  }

  /** Every call to a model that was made for this turn. */
  get modelCalls(): Step[] {
    const own = [...(this.answer?.steps ?? this.steps), ...this.laterSteps].filter(({ kind }) => kind === 'model')
    return [...own, ...this.findings.flatMap(({ modelCalls }) => modelCalls)]
  }

  /** What is happening now, in plain words. */
  get activity(): string {
    if (this.stopping) return 'Stopping'
    const answered = this.findings.filter(({ answer }) => answer).length
    if (answered < this.findings.length) return `Answering question ${answered + 1} of ${this.findings.length}`
    return (this.steps.findLast(({ status }) => status === 'running') ?? this.steps.at(-1))?.label ?? 'Getting started'
  }

  apply(event: RunEvent): void {
    switch (event.type) {
      case 'step':
        // A goal's question may have waited for others, so its clock starts with its first step.
        if (this.steps.length === 0) this.startedAt = Date.now()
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

  /** Ends a turn whose run will send no `end`. */
  fail(problem: Problem): void {
    this.held = false
    this.answer = {
      status: 'failed',
      text: '',
      problem,
      warnings: [],
      caveats: [],
      figures: [],
      explanation: [],
      choices: [],
      notes: [],
      skills: [],
      steps: this.steps,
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
