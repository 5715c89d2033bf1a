// What crosses the bridge. These mirror the Go types in backend/internal/workspace.

export type ProblemKind =
  | 'no_model'
  | 'wrong_key'
  | 'no_credit'
  | 'rate_limited'
  | 'unreachable'
  | 'stalled'
  | 'cut_off'
  | 'unknown_model'
  | 'tools_refused'
  | 'prompt_too_long'
  | 'provider_down'
  | 'rejected'
  | 'bad_file'
  | 'bad_setting'
  | 'bad_input'
  | 'no_query'
  | 'out_of_time'
  | 'stopped'
  | 'internal'

/** A failure in plain words. Every call that fails rejects with one. */
export interface Problem {
  kind: ProblemKind
  message: string
}

/** `text` is exact: all of a number's digits (or Infinity, -Infinity, NaN), a date as stored, a blob's size in bytes. */
export interface Cell {
  kind: 'null' | 'integer' | 'real' | 'text' | 'blob'
  text: string
}

export interface Column {
  name: string
  type: string
  primary_key: boolean
  not_null: boolean
}

export interface ForeignKey {
  columns: string[]
  table: string
  references: string[]
}

export interface Table {
  name: string
  view: boolean
  columns: Column[]
  foreign_keys: ForeignKey[]
  /** Why the table cannot be read, or empty. */
  error: string
}

export interface Database {
  id: string
  name: string
  path: string
  tables: Table[]
  suggestions: string[]
}

export interface ResultColumn {
  /** As the query named it. Names may repeat. */
  name: string
  /** The name in plain words, for headings. */
  title: string
  /** A `label` is a number that names something, such as an id or a year, and takes no separators. */
  role: 'measure' | 'label' | 'time' | 'text'
}

/** Some rows of a result, and how far the whole has come. */
export interface Page {
  rows: Cell[][]
  total: number
  /** While false, rows are still being read and `total` grows. */
  complete: boolean
  /** Why the result ends before its last row, or empty. */
  notice: string
}

export interface Result {
  id: string
  columns: ResultColumn[]
  /** The first rows. */
  preview: Page
}

export interface Series {
  name: string
  /** One cell for each label; a null cell is a gap. */
  values: Cell[]
}

export type Chart =
  | { kind: 'figure'; series: Series[] } // one to four headline numbers, one value each
  | { kind: 'bar'; axis: string; labels: string[]; series: Series[]; note: string }
  | {
      kind: 'line'
      axis: string
      labels: string[]
      /** Each label's instant in milliseconds, to be read as UTC. Empty when the labels are only in order (Jan, Feb). */
      times: number[]
      grain: 'year' | 'month' | 'day' | 'time' | ''
      series: Series[]
      note: string
    }

export interface ColumnStatistics {
  count: number
  missing: number
  distinct: number
  /** The minimum, the three quartiles and the maximum. What does not apply is a null cell. */
  spread: Cell[]
  mean: Cell
  commonest: { value: Cell; count: number }[]
}

export interface Statistics {
  rows: number
  /** False when the result ends before its last row. */
  whole: boolean
  columns: ColumnStatistics[]
}

export interface Warning {
  kind: string
  message: string
}

export interface Step {
  /** The step's place in its run. An event with a known index replaces that step. */
  index: number
  kind: 'model' | 'query' | 'schema'
  /** In plain words: "Looking at orders". */
  label: string
  reason: string
  status: 'running' | 'done' | 'failed'
  /** For a model step, exactly what was sent to `recipient`. */
  input: string
  recipient: string
  output: string
  sql: string
  error: string
  duration_ms: number
}

/** A cell of a result, counted from zero. */
export interface Place {
  row: number
  column: number
}

/** A number in an answer's words, and what vouches for it. */
export interface Figure {
  text: string
  source: 'cell' | 'arithmetic' | 'question' | 'unverified'
  cells: Place[]
}

/** `unknown` is for a query that failed, or was the same one again. */
export type Agreement = 'agrees' | 'differs' | 'unknown'

export interface DoubleCheck {
  agreement: Agreement
  message: string
  ways: { agreement: Agreement; summary: string; explanation: string[]; sql: string }[]
  steps: Step[]
}

/** The caller makes up the run and conversation ids. */
export interface Request {
  run: string
  database: string
  conversation: string
  question: string
}

/** An answer that has been given, by its run. */
export interface Given {
  run: string
  question: string
  sql: string
}

export interface Answer {
  status: 'answered' | 'needs_clarification' | 'cannot_answer' | 'failed'
  /** The model's words, possibly with light Markdown. Never trusted as HTML. */
  text: string
  /** Set when the status is `failed`, which includes Stop. */
  problem: Problem | null
  warnings: Warning[]
  /** What a total includes or a ranking hides. */
  caveats: string[]
  /** The numbers in `text`, in order. */
  figures: Figure[]
  /** What the query does, in plain words. */
  explanation: string[]
  /** The readings to choose from, when the question needs clarification. */
  choices: string[]
  /** The notes and the skill cards that the model was given. */
  notes: Note[]
  skills: string[]
  steps: Step[]
  /** The query that the answer rests on, or empty. A failed answer may still have one, with its result. */
  sql: string
  result: Result | null
  chart: Chart | null
  model: string
  duration_ms: number
}

export type RunEvent = { run: string; parent: string; sequence: number } & (
  | { type: 'asked'; text: string } // begins the run of a question that `parent` puts towards its goal
  | { type: 'step'; step: Step }
  | { type: 'text'; text: string } // more of the draft
  | { type: 'discard' } // the draft so far was not the answer
  | { type: 'result'; result: Result; chart: Chart | null } // replaces any earlier one
  | { type: 'end'; answer: Answer } // exactly one, and the last
)

export type ProviderId = 'openrouter' | 'openai' | 'gemini' | 'anthropic' | 'local'

export type Mode = 'auto' | 'agent' | 'direct'

export interface ProviderSettings {
  id: ProviderId
  name: string
  needs_key: boolean
  base_url: string
  /** Empty for a local server means its first model. */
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

export type SampleName = 'shop' | 'company' | 'finance'

/** Something known of a database. `subject` is a table or table.column, a term, or an example's question. */
export interface Note {
  /** Empty for a new note. It changes when the words do. */
  id: string
  kind: 'note' | 'description' | 'term' | 'example'
  subject: string
  text: string
  /** Written by a model, and not yet accepted. */
  unconfirmed: boolean
}

export interface Notes {
  /** Empty when notes are turned off. */
  file: string
  notice: string
  entries: Note[]
  cards: { name: string; about: string; text: string }[]
  card_folder: string
}

export type Share = 'schema' | 'samples' | 'results'

export interface Privacy {
  share: Share
  hidden: { table: string; column: string }[]
}
