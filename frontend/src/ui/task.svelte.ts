import { toProblem } from '../bridge/problem'

/** How the latest of a component's calls to the backend went. */
export class Task {
  busy = $state(false)
  /** Why the call failed, or empty. */
  failure = $state('')

  /** Says whether the work succeeded. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    this.busy = true
    this.failure = ''
    try {
      await work()
    } catch (failure) {
      this.failure = toProblem(failure).message
    }
    this.busy = false
    return !this.failure
  }
}
