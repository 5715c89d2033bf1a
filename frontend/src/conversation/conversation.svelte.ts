import { newId } from './ids'
import type { Runs } from './runs'
import { Turn } from './turn.svelte'

/** Questions about one database, asked one at a time, each in the light of those before. */
export class Conversation {
  turns = $state.raw<Turn[]>([])
  /** What is typed in the composer and not yet sent. */
  unsent = $state('')
  readonly #id = newId()
  readonly #database: string
  readonly #runs: Runs

  constructor(database: string, runs: Runs) {
    this.#database = database
    this.#runs = runs
  }

  get title(): string {
    return this.turns[0]?.request.question ?? 'New conversation'
  }

  get running(): boolean {
    return this.turns.at(-1)?.answer === null
  }

  ask(question: string, isGoal = false): void {
    if (this.running) return
    const turn = new Turn({ run: newId(), database: this.#database, conversation: this.#id, question }, isGoal)
    this.turns = [...this.turns, turn]
    void this.#runs.start(turn)
  }

  send(isGoal: boolean): void {
    const question = this.unsent.trim()
    if (!question || this.running) return
    this.unsent = ''
    this.ask(question, isGoal)
  }

  stop(): void {
    const turn = this.turns.at(-1)
    if (turn && this.running) void this.#runs.stop(turn)
  }

  doubleCheck(turn: Turn): void {
    void this.#runs.doubleCheck(turn)
  }

  /** Asks the last question again, in place of its failed answer. */
  retry(): void {
    const turn = this.turns.at(-1)
    if (!turn || this.running) return
    this.turns = this.turns.slice(0, -1)
    this.ask(turn.request.question, turn.isGoal)
  }

  /** Puts the last question back in the composer, ahead of anything typed there since. */
  edit(): void {
    const question = this.turns.at(-1)?.request.question ?? ''
    if (!this.unsent.includes(question)) this.unsent = `${question}\n${this.unsent}`.trim()
  }
}
