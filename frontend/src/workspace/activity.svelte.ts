import { newId } from '../conversation/ids'
import type { Runs } from '../conversation/runs'

/** The latest call that may take long: what it is doing, how far it has come, and the way to stop it. */
export class Activity {
  /** Empty while nothing is going on. */
  doing = $state('')
  /** Undefined unless a spreadsheet is being read. */
  percent = $state<number>()
  readonly #runs: Runs
  #run = ''

  constructor(runs: Runs) {
    this.#runs = runs
  }

  /** Stops any earlier call, which then rejects as stopped. */
  async run<Result>(doing: string, call: (run: string) => Promise<Result>): Promise<Result> {
    this.cancel()
    const run = (this.#run = newId())
    this.doing = doing
    this.percent = undefined
    const unwatch = this.#runs.watch(run, (name, percent) => {
      this.doing = `Reading “${name}”…`
      this.percent = percent
    })
    try {
      return await call(run)
    } finally {
      unwatch()
      if (this.#run === run) this.#run = this.doing = ''
    }
  }

  cancel(): void {
    if (this.#run) this.#runs.cancel(this.#run)
  }
}
