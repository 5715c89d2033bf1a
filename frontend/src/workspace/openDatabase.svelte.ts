import type { Backend } from '../bridge/backend'
import type { Database } from '../bridge/types'
import { Conversation } from '../conversation/conversation.svelte'
import type { Runs } from '../conversation/runs'
import { RowCounts } from '../tables/rowCounts.svelte'

/** A database with what the window holds about it until it is closed. */
export class OpenDatabase {
  readonly database: Database
  readonly rowCounts: RowCounts
  /** Newest first. */
  conversations: Conversation[]
  conversation: Conversation
  readonly #runs: Runs

  constructor(database: Database, backend: Backend, runs: Runs) {
    this.database = database
    this.rowCounts = new RowCounts((table) => backend.countRows(database.id, table))
    this.#runs = runs
    const first = new Conversation(database.id, runs)
    this.conversations = $state.raw([first])
    this.conversation = $state.raw(first)
  }

  /** Goes to the empty conversation, making one if there is none. */
  startConversation(): void {
    const empty = this.conversations.find(({ turns }) => turns.length === 0)
    this.conversation = empty ?? new Conversation(this.database.id, this.#runs)
    if (!empty) this.conversations = [this.conversation, ...this.conversations]
  }
}
