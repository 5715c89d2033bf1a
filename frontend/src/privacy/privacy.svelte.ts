import type { Backend } from '../bridge/backend'
import type { ColumnName, PrivacyChoice, PrivacyReview } from '../bridge/types'
import { Task } from '../ui/task.svelte'

/** What a model may see of one open database. */
export class DatabasePrivacy {
  review = $state.raw<PrivacyReview>()
  /** The choice in the editor. The editor is open while there is one. */
  draft = $state<PrivacyChoice>()
  /** The latest attempt to open the editor or to save. */
  readonly task = new Task()
  readonly #database: string
  readonly #backend: Backend

  constructor(database: string, backend: Backend) {
    this.#database = database
    this.#backend = backend
  }

  /** Keeps the last review if there can be no new one. The next question then says what is wrong. */
  async look(): Promise<void> {
    this.review = await this.#backend.privacy(this.#database).catch(() => this.review)
  }

  /** Opens the editor on the choices as they are now, with some further columns ticked. */
  async edit(ticked: ColumnName[] = []): Promise<void> {
    await this.task.run(async () => {
      this.review = await this.#backend.privacy(this.#database)
      this.draft = choiceFrom(this.review, ticked)
    })
  }

  /** Says whether one of the app's own texts, such as a suggested question, names a hidden column. */
  isHiddenIn(text: string): boolean {
    return this.review?.hidden.some(({ column }) => wordsOf(text).includes(wordsOf(column))) ?? false
  }

  close(): void {
    this.draft = undefined
    this.task.failure = ''
  }

  async save(choice: PrivacyChoice): Promise<void> {
    const store = async () => (this.review = await this.#backend.setPrivacy(this.#database, $state.snapshot(choice)))
    if (await this.task.run(store)) return this.close()
    // The data or the choices may have changed, and then the user must see them before saving again.
    await this.look()
    if (this.draft && this.review && this.review.basis !== choice.basis)
      this.draft = choiceFrom(this.review, choice.hidden)
  }
}

/** Gives the same text for BirthDate, birth_date and "birth date", with a space on each side of every word. */
const wordsOf = (text: string) =>
  ` ${text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')} `.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')

export const isSameColumn = (a: ColumnName, b: ColumnName) => a.table === b.table && a.column === b.column

/** The choice that a review suggests, with some further columns hidden. */
export function choiceFrom({ share, hidden, basis }: PrivacyReview, further: ColumnName[] = []): PrivacyChoice {
  return {
    share,
    basis,
    hidden: [...hidden, ...further.filter((one) => !hidden.some((other) => isSameColumn(one, other)))],
  }
}
