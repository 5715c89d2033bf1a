import { Boards } from '../board/boards.svelte'
import type { Backend } from '../bridge/backend'
import type { Database, Offer, StoredConversation, Table } from '../bridge/types'
import { Conversation } from '../conversation/conversation.svelte'
import type { Runs } from '../conversation/runs'
import type { Turn } from '../conversation/turn.svelte'
import { DatabaseDefinitions } from '../definitions/definitions.svelte'
import { Review } from '../definitions/review.svelte'
import type { Draft } from '../notes/drafts'
import { DatabasePrivacy } from '../privacy/privacy.svelte'
import { tablesFirst } from '../tables/describe'
import { fieldsOf, type Option } from '../tables/options'
import { RowCounts } from '../tables/rowCounts.svelte'
import { Task } from '../ui/task.svelte'

/** Where the user was in a database when the page was reloaded. */
export interface Bookmark {
  path: string
  name: string
  inFront: boolean
  /** The conversation that was shown, and any others in which something was typed. */
  conversations: { id: string; shown: boolean; typed: string }[]
}

/** A database with what the window holds about it until it is closed. */
export class OpenDatabase {
  database: Database
  rowCounts: RowCounts
  /** These are set until the user has dismissed the notes on its spreadsheets, and the caution on its account. */
  readingUnseen = $state(true)
  cautionUnseen = $state(true)
  /** The notes that are half typed, which outlast their dialog. */
  noteDrafts = $state<Draft[]>([])
  /** On a narrow screen, whether the sidebar is shown in place of the view. */
  sidebarShown = $state(false)
  readonly boards: Boards
  readonly privacy: DatabasePrivacy
  readonly definitions: DatabaseDefinitions
  readonly review: Review
  /** The latest change to the list of conversations. */
  readonly listing = new Task()
  /** Newest first. */
  conversations: Conversation[]
  conversation: Conversation
  view = $state.raw<'conversation' | 'board' | 'definitions' | Table>('conversation')
  offer: Offer | null
  readonly #backend: Backend
  readonly #runs: Runs

  constructor(database: Database, backend: Backend, runs: Runs) {
    this.database = $state.raw(database)
    this.rowCounts = $state.raw(new RowCounts((table) => backend.countRows(database.id, table)))
    this.boards = new Boards(database.id, backend, {
      show: () => (this.view = 'board'),
      refreshed: () => this.#recount(),
    })
    this.privacy = new DatabasePrivacy(database.id, backend)
    this.definitions = new DatabaseDefinitions(database.id, backend, () => (this.view = 'definitions'))
    this.review = new Review(this.definitions, backend)
    this.offer = $state.raw(database.offer)
    this.#backend = backend
    this.#runs = runs
    const first = new Conversation(this.boards, backend, runs)
    this.conversations = $state.raw([first])
    this.conversation = $state.raw(first)
  }

  /** Shows the tables as they are after a file has changed. */
  update(database: Database): void {
    const { browsed } = this
    this.readingUnseen ||= database.import_notes.join() !== this.database.import_notes.join()
    this.cautionUnseen ||= database.caution !== this.database.caution
    this.database = database
    this.#recount()
    if (browsed) this.view = database.tables.find(({ name }) => name === browsed.name) ?? 'conversation'
  }

  #recount(): void {
    this.rowCounts = new RowCounts((table) => this.#backend.countRows(this.database.id, table))
  }

  /** The columns that an answer may use, as table.column. */
  get visibleFields(): Option[] {
    const hidden = (this.privacy.review?.hidden ?? []).map(({ table, column }) => `${table}.${column}`)
    return fieldsOf(tablesFirst(this.database.tables)).filter(({ value }) => !hidden.includes(value))
  }

  get browsed(): Table | undefined {
    return typeof this.view === 'string' ? undefined : this.view
  }

  /** Reads the stored conversations, which another window may have added to. */
  async listConversations(): Promise<void> {
    await this.listing.run(async () => {
      const stored = await this.#backend.conversations(this.database.id, '')
      const known = Object.fromEntries(this.conversations.map((conversation) => [conversation.id, conversation]))
      const listed = stored.map((one) =>
        Object.assign(known[one.id] ?? new Conversation(this.boards, this.#backend, this.#runs, one), {
          storedTitle: one.title,
        }),
      )
      this.conversations = [
        ...this.conversations.filter((one) => (!one.storedTitle || one === this.conversation) && !listed.includes(one)),
        ...listed,
      ]
    })
  }

  show(conversation: Conversation): void {
    this.conversation = conversation
    this.view = 'conversation'
    this.sidebarShown = false
    void conversation.load()
  }

  /** Shows a turn that was under way when the page was reloaded, in its conversation. */
  rejoin(turn: Turn): void {
    const id = turn.request.conversation
    const conversation = this.#find(id) ?? this.#add({ id, title: '' })
    conversation.rejoin(turn)
    this.conversation = conversation
  }

  bookmark(inFront: boolean): Bookmark {
    const conversations = this.conversations
      .map((one) => ({ id: one.id, shown: one === this.conversation, typed: one.typed }))
      .filter(({ shown, typed }) => shown || typed)
    return { path: this.database.path, name: this.database.name, inFront, conversations }
  }

  async returnTo({ conversations }: Bookmark): Promise<void> {
    await this.listConversations()
    for (const { id, shown, typed } of conversations) {
      const conversation =
        this.#find(id) ?? this.conversations.find(({ isEmpty, unsent }) => isEmpty && !unsent) ?? this.#add()
      conversation.unsent ||= typed
      if (shown) this.show(conversation)
    }
  }

  #find(id: string): Conversation | undefined {
    return this.conversations.find((conversation) => conversation.id === id)
  }

  #add(stored?: StoredConversation): Conversation {
    const added = new Conversation(this.boards, this.#backend, this.#runs, stored)
    this.conversations = [added, ...this.conversations]
    return added
  }

  /** Goes to the empty conversation, making one if there is none. */
  startConversation(): void {
    this.show(this.conversations.find(({ isEmpty }) => isEmpty) ?? this.#add())
  }

  /** Opens the form for comparing two tables, in a conversation of its own. */
  reconcile(): void {
    this.startConversation()
    this.conversation.reconciling = {}
  }

  async delete(conversation: Conversation): Promise<void> {
    conversation.stop()
    if (!(await this.listing.run(() => this.#backend.deleteConversation(conversation.id)))) return
    this.conversations = this.conversations.filter((other) => other !== conversation)
    if (conversation === this.conversation) this.startConversation()
  }

  async answerOffer(accept: boolean): Promise<void> {
    await this.#backend.answerOffer(this.database.id, accept)
    this.offer = null
    await this.listConversations()
  }
}
