import { toProblem } from '../bridge/problem'
import type { Backend } from '../bridge/backend'
import type { ProviderId, Settings, SettingsChange } from '../bridge/types'

/** The saved settings, and whether their dialog is open. */
export class SettingsStore {
  current = $state.raw<Settings>()
  /** Why the settings could not be read, or empty. */
  failure = $state('')
  open = $state(false)
  startAt?: ProviderId
  /** Called after each save. */
  onsaved?: () => void
  readonly #backend: Backend

  constructor(backend: Backend) {
    this.#backend = backend
  }

  get needsModel(): boolean {
    return this.current?.ready === false
  }

  /** Opens the dialog, at another provider than the one in use if one is given. */
  show(provider?: ProviderId): void {
    this.startAt = provider
    this.open = true
  }

  async load(): Promise<void> {
    this.failure = ''
    try {
      this.current = await this.#backend.settings()
    } catch (failure) {
      this.failure = toProblem(failure).message
    }
  }

  async save(change: SettingsChange): Promise<Settings> {
    this.current = await this.#backend.saveSettings(change)
    this.onsaved?.()
    return this.current
  }

  async forgetKey(provider: ProviderId): Promise<void> {
    this.current = await this.#backend.forgetKey(provider)
  }
}
