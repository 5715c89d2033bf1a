import { toProblem } from '../bridge/problem'
import type { Backend } from '../bridge/backend'
import type {
  Connection,
  Limits,
  ModelChoice,
  PlannerSettings,
  ProviderId,
  ProviderSettings,
  Settings,
} from '../bridge/types'
import { newId } from '../conversation/ids'
import type { SettingsStore } from './store.svelte'

interface Outcome {
  tone: 'good' | 'caution' | 'bad'
  message: string
}

const unsavedKey: Outcome = {
  tone: 'caution',
  message: 'The key that you entered is not saved yet. Choose Save, or close again to drop it.',
}

/** The settings as they are being edited. Each provider has its own fields, so a key never passes to another. */
export class SettingsForm {
  connection: Connection
  readonly limits: Limits
  planner: PlannerSettings
  models = $state.raw<ModelChoice[]>([])
  listing = $state(false)
  /** Why the provider's models could not be listed, or empty. */
  listFailure = $state('')
  busy = $state<'testing' | 'saving' | 'forgetting'>()
  outcome = $state.raw<Outcome>()
  readonly #connections: Connection[]
  readonly #store: SettingsStore
  readonly #backend: Backend
  #latestListing = 0
  /** The run of the latest test, save or removal of a key. Only a test can be stopped by it. */
  #latestRun = ''

  constructor(settings: Settings, store: SettingsStore, backend: Backend) {
    this.#store = store
    this.#backend = backend
    this.#connections = $state(
      settings.providers.map(({ id, base_url, model }) => ({ provider: id, base_url, model, key: '' })),
    )
    this.connection = $state.raw(this.#connectionOf(store.startAt ?? settings.provider))
    const { mode, timeout_seconds, max_retries, max_rows } = settings
    this.limits = $state({ mode, timeout_seconds, max_retries, max_rows })
    this.planner = $state({ ...settings.planner })
  }

  /** The chosen provider, as it is saved. */
  get provider(): ProviderSettings | undefined {
    return this.#store.current?.providers.find(({ id }) => id === this.connection.provider)
  }

  get isBuiltin(): boolean {
    return this.connection.provider === 'builtin'
  }

  get lacksKey(): boolean {
    return this.provider?.needs_key === true && this.provider.key === 'none' && !this.connection.key.trim()
  }

  choose(provider: ProviderId): Promise<void> {
    this.cancelTest()
    this.connection = this.#connectionOf(provider)
    this.outcome = undefined
    return this.listModels()
  }

  /** An online service is not contacted until there is a key for it. */
  async listModels(): Promise<void> {
    const listing = ++this.#latestListing
    this.models = []
    this.listFailure = ''
    this.listing = !this.lacksKey && !this.isBuiltin
    if (!this.listing) return
    try {
      const models = await this.#backend.listModels(this.#entered())
      if (listing === this.#latestListing) this.models = models
    } catch (failure) {
      if (listing === this.#latestListing) this.listFailure = toProblem(failure).message
    }
    if (listing === this.#latestListing) this.listing = false
  }

  test(): Promise<void> {
    return this.#attempt('testing', async (run) => {
      const { calls_tools, message } = await this.#backend.tryModel(run, this.#entered())
      return { tone: calls_tools ? 'good' : 'caution', message }
    })
  }

  cancelTest(): void {
    if (this.busy !== 'testing') return
    this.#backend.stop(this.#latestRun).catch(() => undefined)
    this.#latestRun = ''
    this.busy = undefined
  }

  /** Closes the dialog. If that would drop a key, which its maker may show only once, the user is told first. */
  close(): void {
    const dropsKey = this.connection.key.trim() !== '' && this.busy !== 'saving'
    if (dropsKey && this.outcome !== unsavedKey) this.outcome = unsavedKey
    else this.#store.open = false
  }

  /** Saves, and closes the dialog unless there is a notice to read, such as that the key could not be stored. */
  save(): Promise<void> {
    return this.#attempt('saving', async () => {
      const connection = this.#entered()
      const noticeBefore = this.#store.current?.notice
      const { notice } = await this.#store.save({ connection, planner: { ...this.planner }, ...this.limits })
      this.connection.key = ''
      if (notice && (connection.key || notice !== noticeBefore))
        return { tone: 'good', message: 'Your settings are in use.' }
      this.#store.open = false
    })
  }

  forgetKey(): Promise<void> {
    return this.#attempt('forgetting', async () => {
      await this.#store.forgetKey(this.connection.provider)
      return { tone: 'good', message: 'The saved key has been removed.' }
    })
  }

  /** A test's outcome is dropped if the user edited or saved the form while it ran. */
  async #attempt(activity: typeof this.busy, action: (run: string) => Promise<Outcome | undefined>): Promise<void> {
    this.cancelTest()
    const before = JSON.stringify(this.connection)
    const run = (this.#latestRun = newId())
    this.busy = activity
    this.outcome = undefined
    const failed = (failure: unknown): Outcome => ({ tone: 'bad', message: toProblem(failure).message })
    const outcome = await action(run).catch(failed)
    if (this.#latestRun !== run) return
    if (activity !== 'testing' || before === JSON.stringify(this.connection)) this.outcome = outcome
    this.busy = undefined
  }

  #entered(): Connection {
    const { provider, base_url, model, key } = this.connection
    return { provider, base_url: base_url.trim(), model: model.trim(), key: key.trim() }
  }

  #connectionOf(provider: ProviderId): Connection {
    const connection = this.#connections.find((candidate) => candidate.provider === provider)
    if (!connection) throw new Error(`no settings for the provider ${provider}`)
    return connection
  }
}
