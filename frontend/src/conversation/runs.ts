import { toProblem } from '../bridge/problem'
import type { Backend, RunEvent } from '../bridge/types'
import { newId } from './ids'
import type { Turn } from './turn.svelte'

/** Starts and stops runs, and takes each event to its turn, whether or not that is on screen. */
export class Runs {
  readonly #backend: Backend
  readonly #running = new Map<string, Turn>()

  constructor(backend: Backend) {
    this.#backend = backend
  }

  async start(turn: Turn, database: string, conversation: string): Promise<void> {
    this.#running.set(turn.run, turn)
    try {
      await this.#backend.ask({ run: turn.run, database, conversation, question: turn.question })
    } catch (failure) {
      this.#running.delete(turn.run)
      turn.fail(toProblem(failure))
    }
  }

  async stop(turn: Turn): Promise<void> {
    turn.stopping = true
    await this.#backend.stop(turn.run).catch(() => (turn.stopping = false))
  }

  async doubleCheck(turn: Turn, database: string, conversation: string): Promise<void> {
    const run = newId()
    turn.checking = { state: 'running', run, startedAt: Date.now() }
    try {
      const request = { run, database, conversation, question: turn.question }
      turn.checking = { state: 'done', check: await this.#backend.doubleCheck(request, turn.answer?.sql ?? '') }
    } catch (failure) {
      const problem = toProblem(failure)
      turn.checking = problem.kind === 'stopped' ? undefined : { state: 'failed', problem }
    }
  }

  deliver(event: RunEvent): void {
    this.#running.get(event.run)?.apply(event)
    if (event.type === 'end') this.#running.delete(event.run)
  }
}
