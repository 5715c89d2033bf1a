// The settings as they cross the bridge. These mirror the Go types in backend/internal/app/config and builtin.

export type ProviderId = 'openrouter' | 'openai' | 'gemini' | 'anthropic' | 'local' | 'builtin'

export type Mode = 'auto' | 'agent' | 'direct'

export interface ProviderSettings {
  id: ProviderId
  name: string
  needs_key: boolean
  base_url: string
  /** Empty for a local server means its first model. For the built-in one it is an id, or a file's path. */
  model: string
  /** Where this provider's key is. The key itself never comes back. */
  key: 'none' | 'keyring' | 'memory' | 'environment'
}

export interface Limits {
  mode: Mode
  timeout_seconds: number
  max_retries: number
  max_rows: number
}

/** An empty provider is the one that answers, and an empty model that provider's own. */
export interface PlannerSettings {
  provider: ProviderId | ''
  model: string
  max_steps: number
}

export interface Settings extends Limits {
  planner: PlannerSettings
  provider: ProviderId
  providers: ProviderSettings[]
  /** False until there is a key or a local server to ask. */
  ready: boolean
  /** Something to tell the user, such as that the keyring is locked, or empty. */
  notice: string
}

/** A provider as the settings form has it. An empty key means the one already held for that address. */
export interface Connection {
  provider: ProviderId
  base_url: string
  model: string
  key: string
}

export interface SettingsChange extends Limits {
  connection: Connection
  planner: PlannerSettings
}

export interface ModelChoice {
  id: string
  name: string
}

/** A test that reached the model. One that did not rejects with a Problem. */
export interface TestOutcome {
  calls_tools: boolean
  message: string
}

export interface BuiltinModel {
  id: string
  name: string
  about: string
  /** In bytes. */
  size: number
  fits: boolean
  recommended: boolean
  downloaded: boolean
}

export interface BuiltinStatus {
  /** Smallest first. */
  models: BuiltinModel[]
  /** Why no model can run here, or empty. */
  obstacle: string
  download: { model: string; done: number; total: number } | null
}
