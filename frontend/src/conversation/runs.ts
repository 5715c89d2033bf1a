import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { Database, Problem, RunEvent, Underway } from '../bridge/types'
import type { SettingsStore } from '../settings/store.svelte'
import { newId } from './ids'
import { Turn } from './turn.svelte'

/** Starts and stops runs, and takes each event to its turn, whether or not that is on screen. */
export class Runs {
  readonly #backend: Backend
  readonly #settings: SettingsStore | undefined
  readonly #running = new Map<string, Turn>()
  readonly #watched = new Map<string, (name: string, percent: number) => void>()
  /** The number of the last event that `rejoin` gave for each run. Any up to that may arrive again. */
  readonly #replayed = new Map<string, number>()
  /** The events that arrive while `rejoin` waits for its reply. */
  #early: RunEvent[] | undefined

  /** With `settings`, a question waits until there is a model to answer it. */
  constructor(backend: Backend, settings?: SettingsStore) {
    this.#backend = backend
    this.#settings = settings
  }

  async start(turn: Turn): Promise<void> {
    const settings = this.#settings
    this.#running.set(turn.request.run, turn)
    const needsNoModel = turn.request.sql || turn.request.metrics || turn.request.pairing
    if (!settings || settings.current?.ready || needsNoModel) return this.#send(turn)
    turn.held = true
    // A local server may have been started since the settings were read.
    await settings.load()
    if (!settings.needsModel) this.release()
  }

  /** Sends the questions that were waiting for a model. */
  release(): void {
    for (const turn of this.#running.values()) if (turn.held) void this.#send(turn)
  }

  async #send(turn: Turn): Promise<void> {
    const { request } = turn
    turn.held = false
    turn.startedAt = Date.now()
    try {
      await (turn.isGoal ? this.#backend.investigate(request) : this.#backend.ask(request))
    } catch (failure) {
      this.#running.delete(request.run)
      turn.fail(toProblem(failure))
    }
  }

  /** Takes over the questions that were under way when the page was reloaded, with their databases. */
  async rejoin(): Promise<{ databases: Database[]; turns: Turn[] }> {
    const early: RunEvent[] = (this.#early = [])
    try {
      const { databases, runs } = await this.#backend.rejoin().finally(() => (this.#early = undefined))
      return { databases, turns: runs.map((run) => this.#replay(run)) }
    } finally {
      for (const event of early) this.deliver(event)
    }
  }

  #replay({ request, is_goal, asked_at, events }: Underway): Turn {
    const turn = new Turn(request, is_goal)
    this.#running.set(request.run, turn)
    for (const event of events as RunEvent[]) {
      this.deliver(event)
      this.#replayed.set(event.run, event.sequence)
    }
    turn.askedAt = turn.startedAt = asked_at
    return turn
  }

  async stop(turn: Turn): Promise<void> {
    if (turn.held) {
      this.#running.delete(turn.request.run)
      return turn.fail({ kind: 'stopped', message: 'Stopped.' })
    }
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
    if (this.#early) return void this.#early.push(event)
    if (event.sequence <= (this.#replayed.get(event.run) ?? -1)) return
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
