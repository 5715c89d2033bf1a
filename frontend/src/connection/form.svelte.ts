import type { Backend } from '../bridge/backend'
import { toProblem } from '../bridge/problem'
import type { ConnectionTest, ServerConnection } from '../bridge/types'
import type { Activity } from '../workspace/activity.svelte'

/** A server's details as they are being filled in and tried. */
export class ConnectionForm {
  connection = $state<ServerConnection>({
    kind: 'postgresql',
    host: '',
    port: 0,
    database: '',
    schema: '',
    user: '',
    password: '',
    encryption: 'prefer',
    authority: '',
    certificate: '',
    key: '',
    time_zone: '',
  })
  /** Set when the form opened because a remembered server refused its password. */
  needsPassword = $state(false)
  test = $state.raw<ConnectionTest>()
  failure = $state('')
  readonly activity: Activity
  readonly #backend: Backend
  readonly #onconnect: (test: ConnectionTest) => Promise<void>

  constructor(backend: Backend, activity: Activity, onconnect: (test: ConnectionTest) => Promise<void>) {
    this.activity = activity
    this.#backend = backend
    this.#onconnect = onconnect
  }

  /** A test's outcome is valid only until a detail changes. */
  edited(): void {
    this.test = undefined
    this.failure = ''
  }

  /** Says whether the address could be read. */
  async paste(link: string): Promise<boolean> {
    await this.#attempt(async () => void (this.connection = await this.#backend.readConnection(link)))
    return !this.failure
  }

  check(): Promise<void> {
    return this.#attempt(async () => void (this.test = await this.#signIn(false)))
  }

  connect(): Promise<void> {
    return this.#attempt(async () => this.#onconnect(await this.#signIn(true)))
  }

  #signIn(save: boolean): Promise<ConnectionTest> {
    return this.activity.run('Connecting…', (run) =>
      this.#backend.testConnection(run, $state.snapshot(this.connection), save),
    )
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    this.edited()
    await work().catch((failure: unknown) => {
      const { kind, message } = toProblem(failure)
      if (kind !== 'stopped') this.failure = message
    })
  }
}
