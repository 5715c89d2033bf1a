import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { BuiltinModel, BuiltinStatus } from '../bridge/types'
import { newId } from '../conversation/ids'
import type { SettingsStore } from '../settings/store.svelte'

/** Finds a model by its id. With no id it gives the last that is downloaded, or else the recommended one. */
export function builtinModel(status: BuiltinStatus | undefined, id: string): BuiltinModel | undefined {
  const models = status?.models ?? []
  return id
    ? models.find((model) => model.id === id)
    : (models.findLast(({ downloaded }) => downloaded) ?? models.find(({ recommended }) => recommended))
}

/** Gets a model going: by a download, or by signing in. */
export class ModelSetup {
  readonly settings: SettingsStore
  status = $state.raw<BuiltinStatus>()
  /** What is going on, and the run by which it can be stopped. */
  doing = $state.raw<{ what: 'preparing' | 'signing in'; run: string }>()
  failure = $state.raw<{ what: 'preparing' | 'signing in'; message: string }>()
  readonly #backend: Backend

  constructor(backend: Backend, settings: SettingsStore) {
    this.#backend = backend
    this.settings = settings
    settings.onsaved = () => void this.prepare()
  }

  get usesBuiltin(): boolean {
    return this.settings.current?.provider === 'builtin'
  }

  /** The built-in model in use, if it has yet to be downloaded. */
  get awaited(): BuiltinModel | undefined {
    const id = this.settings.current?.providers.find((provider) => provider.id === 'builtin')?.model ?? ''
    const model = builtinModel(this.status, id)
    return this.usesBuiltin && !model?.downloaded ? model : undefined
  }

  async look(): Promise<void> {
    this.status = await this.#backend.builtinStatus().catch(() => this.status)
  }

  async useBuiltin(model: string): Promise<void> {
    const { current } = this.settings
    if (!current) return
    await this.settings
      .save({ ...current, connection: { provider: 'builtin', base_url: '', model, key: '' } })
      .catch((failure: unknown) => {
        this.failure = { what: 'preparing', message: toProblem(failure).message }
      })
  }

  async prepare(): Promise<void> {
    await this.#do('preparing', (run) => this.#backend.prepareModel(run))
    await this.look()
  }

  async signIn(): Promise<void> {
    await this.#do('signing in', (run) => this.#backend.signIn(run))
    await this.settings.load()
    // The settings may have a notice to show, such as that the key could not be stored.
    if (this.settings.current?.ready && this.settings.current.notice) this.settings.show()
  }

  async stop(): Promise<void> {
    if (this.doing) await this.#backend.stop(this.doing.run)
  }

  async #do(what: 'preparing' | 'signing in', work: (run: string) => Promise<void>): Promise<void> {
    const stopping = this.stop()
    const doing = (this.doing = { what, run: newId() })
    this.failure = undefined
    try {
      await stopping
      await work(doing.run)
    } catch (failure) {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.failure = { what, message }
    }
    if (this.doing === doing) this.doing = undefined
  }
}
