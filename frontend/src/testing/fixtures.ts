import type {
  Answer,
  Cell,
  Chart,
  ChartKind,
  Database,
  Definitions,
  Note,
  Notes,
  PrivacyReview,
  Result,
  ResultColumn,
  Settings,
  Table,
} from '../bridge/types'

export const integer = (value: number | string): Cell => ({ kind: 'integer', text: String(value) })
export const real = (value: number | string): Cell => ({ kind: 'real', text: String(value) })
export const text = (value: string): Cell => ({ kind: 'text', text: value })
export const missing: Cell = { kind: 'null', text: '' }

export function column(title: string, role: ResultColumn['role']): ResultColumn {
  return { name: title.toLowerCase(), title, role, adds: false, total: false }
}

export function result(columns: ResultColumn[], rows: Cell[][]): Result {
  return { id: 'result', columns, preview: { rows, total: rows.length, complete: true, notice: '' }, kinds: [] }
}

export function chart(kind: ChartKind, labels: string[], values: Cell[]): Chart {
  const series = [{ name: 'Sales', values, column: 1, rows: values.map((_, row) => row) }]
  return { kind, title: '', axis: 'Month', labels, times: [], grain: '', edges: [], series, note: '' }
}

export function table(name: string, changes: Partial<Table> = {}): Table {
  return { name, view: false, columns: [], foreign_keys: [], error: '', ...changes }
}

export function database(name: string): Database {
  const origin = {
    path: `/data/${name}`,
    kind: 'sqlite' as const,
    sample: false,
    sheets: [],
    joined: [],
    import_notes: [],
    caution: '',
  }
  return {
    id: name,
    name,
    ...origin,
    tables: [table('orders')],
    main: [],
    suggestions: ['How many orders?'],
    offer: null,
    notice: '',
  }
}

export function answer(changes: Partial<Answer>): Answer {
  return {
    status: 'answered',
    text: '',
    problem: null,
    warnings: [],
    caveats: [],
    figures: [],
    explanation: [],
    choices: [],
    notes: [],
    skills: [],
    steps: [],
    sql: '',
    result: null,
    chart: null,
    model: 'small',
    duration_ms: 1200,
    ...changes,
  }
}

export function notes(...entries: Note[]): Notes {
  return {
    file: '/data/shop.memory.md',
    notice: '',
    entries,
    cards: [],
    card_folder: '/data/shop.skills',
    held_back: { entries: {}, cards: {} },
  }
}

export function privacyReview(changes: Partial<PrivacyReview> = {}): PrivacyReview {
  const tables = [{ name: 'staff', key: '', columns: ['Name', 'Pay'] }]
  return { share: 'results', hidden: [], basis: 'first', doubts: [], personal: [], tables, ...changes }
}

export function settings(changes: Partial<Settings> = {}): Settings {
  return {
    provider: 'openai',
    providers: [
      { id: 'openai', name: 'OpenAI', needs_key: true, base_url: 'https://a.test', model: 'small', key: 'keyring' },
      { id: 'gemini', name: 'Gemini', needs_key: true, base_url: 'https://b.test', model: 'flash', key: 'none' },
    ],
    planner: { provider: '', model: '', max_steps: 25 },
    mode: 'auto',
    timeout_seconds: 30,
    max_retries: 5,
    max_rows: 100,
    ready: true,
    notice: '',
    ...changes,
  }
}

export function definitions(changes: Partial<Definitions> = {}): Definitions {
  const content = { calendar: {}, tables: null, joins: null, metrics: null, reviewed: null }
  return { file: 'definitions.yaml', content, lines: [], uses: [], held: [], problem: '', can_undo: false, ...changes }
}
