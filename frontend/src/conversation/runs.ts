import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { Problem, RunEvent } from '../bridge/types'
import { newId } from './ids'
import { Turn } from './turn.svelte'

/** Starts and stops runs, and takes each event to its turn, whether or not that is on screen. */
export class Runs {
  readonly #backend: Backend
  readonly #running = new Map<string, Turn>()
  readonly #watched = new Map<string, (name: string, percent: number) => void>()

  constructor(backend: Backend) {
    this.#backend = backend
  }

  async start(turn: Turn): Promise<void> {
    const { request } = turn
    this.#running.set(request.run, turn)
    try {
      await (turn.isGoal ? this.#backend.investigate(request) : this.#backend.ask(request))
    } catch (failure) {
      this.#running.delete(request.run)
      turn.fail(toProblem(failure))
    }
  }

  async stop(turn: Turn): Promise<void> {
    turn.stopping = true
    await this.#backend.stop(turn.request.run).catch(() => (turn.stopping = false))
  }

  async doubleCheck(turn: Turn): Promise<void> {
    const run = newId()
    turn.checking = { state: 'running', run, startedAt: Date.now() }
    try {
      const check = await this.#backend.doubleCheck({ ...turn.request, run }, turn.given)
      turn.checking = { state: 'done', check }
      turn.laterSteps = [...turn.laterSteps, ...check.steps]
    } catch (failure) {
      const problem = toProblem(failure)
      turn.checking = problem.kind === 'stopped' ? undefined : { state: 'failed', problem }
    }
  }

  /** Reports a run's progress through the spreadsheets that it reads. Returns a function that stops the reports. */
  watch(run: string, onreading: (name: string, percent: number) => void): () => void {
    this.#watched.set(run, onreading)
    return () => this.#watched.delete(run)
  }

  /** Stops a run that is not a turn of a conversation, such as a double-check. */
  cancel(run: string): void {
    this.#backend.stop(run).catch(() => undefined)
  }

  deliver(event: RunEvent): void {
    if (event.type === 'reading') return this.#watched.get(event.run)?.(event.text, event.percent ?? 0)
    const goal = this.#running.get(event.parent)
    if (goal && event.type === 'asked') {
      const finding = new Turn({ ...goal.request, run: event.run, question: event.text })
      goal.findings = [...goal.findings, finding]
      this.#running.set(event.run, finding)
    }
    const turn = this.#running.get(event.run)
    turn?.apply(event)
    if (!turn || event.type !== 'end') return
    this.#running.delete(event.run)
    if (!event.parent && event.answer.status === 'answered' && event.answer.sql) void this.#learn(turn)
  }

  failAll(problem: Problem): void {
    for (const turn of this.#running.values()) turn.fail(problem)
    this.#running.clear()
  }

  /** Lets the model take a note. The answer is complete without one, so a failure is not shown. */
  async #learn(turn: Turn): Promise<void> {
    const learnt = await this.#backend.learn({ ...turn.request, run: newId() }, turn.request.run).catch(() => undefined)
    turn.learnt = learnt?.note ?? null
    turn.laterSteps = [...turn.laterSteps, ...(learnt?.steps ?? [])]
  }
}
