// What crosses the bridge. These mirror the Go types in backend/internal/app/workspace.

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
  | 'no_connection'
  | 'wrong_password'
  | 'ambiguous'
  | 'bad_setting'
  | 'bad_input'
  | 'no_query'
  | 'out_of_time'
  | 'stopped'
  | 'interrupted'
  | 'internal'

/** A failure in plain words. Every call that fails rejects with one. */
export interface Problem {
  kind: ProblemKind
  message: string
}

/** `text` is exact: all of a number's digits (or Infinity, -Infinity, NaN), a date as stored, a blob's size in bytes. */
export interface Cell {
  kind: 'null' | 'integer' | 'real' | 'text' | 'blob' | 'boolean'
  text: string
}

export interface Column {
  name: string
  type: string
  primary_key: boolean
  not_null: boolean
  comment?: string
}

export interface ForeignKey {
  columns: string[]
  table: string
  references: string[]
}

export interface Table {
  name: string
  view: boolean
  comment?: string
  /** It is on a server, and is not read whole unless a question calls for it. */
  costly?: boolean
  columns: Column[]
  foreign_keys: ForeignKey[]
  /** Why the table cannot be read, or empty. */
  error: string
}

export interface Database {
  id: string
  name: string
  /** For a server, its address without the password. */
  path: string
  kind: 'sqlite' | 'spreadsheet' | 'duckdb' | 'server'
  sample: boolean
  tables: Table[]
  /** The tables that come from spreadsheets, and what was left out of them or taken for granted. */
  sheets: string[]
  import_notes: string[]
  /** Says that a server's account could write, or is empty. */
  caution: string
  /** The names of the tables that it is most about. */
  main: string[]
  suggestions: string[]
  offer: Offer | null
  /** What could not be remembered or taken over, or empty. */
  notice: string
}

/** What an earlier file with the same tables has that this one could take over. */
export interface Offer {
  name: string
  notes: number
  hidden: number
  private: boolean
  tiles: number
  conversations: number
}

export interface Recent {
  /** The latest first. */
  files: { path: string; name: string; was_open: boolean; missing: boolean }[]
  notice: string
}

export interface ResultColumn {
  /** As the query named it. Names may repeat. */
  name: string
  /** The name in plain words, for headings. */
  title: string
  /** A `label` is a number that names something, such as an id or a year, and takes no separators. */
  role: 'measure' | 'label' | 'time' | 'text'
  /** The rows behind its values can be shown. */
  total: boolean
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
  /** The charts that suit it. */
  kinds: ChartKind[]
}

export interface Series {
  name: string
  /** One cell for each label; a null cell is a gap. */
  values: Cell[]
  /** Where each value stands in the result. A row is -1 for a gap or a sum of several. */
  column: number
  rows: number[]
}

export type ChartKind = 'figure' | 'bar' | 'horizontal' | 'stacked' | 'line' | 'area' | 'pie' | 'scatter' | 'histogram'

/** A figure has up to four series of one value each. A scatter's two series are its x and its y. */
export interface Chart {
  kind: ChartKind
  /** Empty where the names of the series and the axis say it all. */
  title: string
  axis: string
  labels: string[]
  /** Each label's instant in milliseconds, to be read as UTC. Empty unless the labels are dates along a line. */
  times: number[]
  grain: 'year' | 'month' | 'day' | 'time' | ''
  /** The bounds of a histogram's bars, which have no labels. */
  edges: Cell[]
  series: Series[]
  note: string
}

export interface ResultRef {
  database: string
  result: string
}

export interface Arrangement {
  sort: { column: number; descending: boolean } | null
  /** A column is -1 for any. */
  filters: { column: number; text: string }[]
  decimal: string
}

/** A block of cells. Its ends are not part of it. */
export interface Range {
  row: number
  end_row: number
  column: number
  end_column: number
  headings: boolean
  decimal: string
}

/** All of one cell. `image` is a data address. */
export interface Content {
  text: string
  image: string
  notice: string
}

export type RowFormat = 'xlsx' | 'csv' | 'json'

/** Its name is empty if the user cancelled. */
export interface Saved {
  name: string
  /** Where a browser fetches it. */
  link: string
  rows: number
  notice: string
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

/** Work on a database. The caller makes up the id of the run, by which it can be stopped. */
export interface Job {
  run: string
  database: string
}

export interface Request extends Job {
  conversation: string
  question: string
  /** Answers the question in place of a model. */
  sql?: string
  /** The run of a failed turn that this one tries again. */
  replaces?: string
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

/** A turn as it was stored. Its answer is null if its run never ended. */
export interface StoredTurn {
  run: string
  parent: string
  question: string
  sql: string
  is_goal: boolean
  asked_at: number
  answer: Answer | null
  verdict?: 'right' | 'wrong'
  check?: DoubleCheck
  later_steps?: Step[]
}

/** An answer on a board. It is null until the tile has first run. Times are in milliseconds. */
export interface Tile {
  run: string
  answer: Answer | null
  pin: { title: string; ran_at: number; period: string; changes: string[]; compared_with: number; failure: string }
}

export type RunEvent = { run: string; parent: string; sequence: number } & (
  | { type: 'asked'; text: string } // begins the run of a question that `parent` puts towards its goal
  | { type: 'step'; step: Step }
  | { type: 'text'; text: string } // more of the draft
  | { type: 'discard' } // the draft so far was not the answer
  | { type: 'result'; result: Result; chart: Chart | null } // replaces any earlier one
  | { type: 'progress'; rows?: number } // of an export, which sends nothing else
  | { type: 'reading'; text: string; percent?: number } // of the spreadsheet that `text` names
  | { type: 'end'; answer: Answer } // exactly one, and the last
)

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
