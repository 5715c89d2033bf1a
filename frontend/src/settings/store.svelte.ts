import { toProblem } from '../bridge/problem'
import type { Backend } from '../bridge/backend'
import type { ProviderId, Settings, SettingsChange } from '../bridge/types'

/** The saved settings, and whether their dialog is open. */
export class SettingsStore {
  current = $state.raw<Settings>()
  /** Why the settings could not be read, or empty. */
  failure = $state('')
  open = $state(false)
  readonly #backend: Backend

  constructor(backend: Backend) {
    this.#backend = backend
  }

  get needsModel(): boolean {
    return this.current?.ready === false
  }

  show(): void {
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
    return (this.current = await this.#backend.saveSettings(change))
  }

  async forgetKey(provider: ProviderId): Promise<void> {
    this.current = await this.#backend.forgetKey(provider)
  }
}
