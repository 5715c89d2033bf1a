// What crosses the bridge about spreadsheets and servers.

import type { Cell } from './types'

/** How a column is read. Empty leaves it to the values. */
export type Reading = '' | 'text' | 'point' | 'comma' | 'dmy' | 'mdy'

export interface TableChoices {
  skip: boolean
  /** A line, 0 to have it found, or -1 for none. */
  heading: number
  keep_all: boolean
  readings: Record<string, Reading> | null
}

/** The user's corrections for one file. `date_order` and `decimal` settle only the columns whose values do not. */
export interface Choices {
  encoding: string
  separator: string
  date_order: Reading
  decimal: Reading
  sheets: Record<string, TableChoices> | null
}

/** Spreadsheets, and the SQLite database that they are joined to. With none, they go by the first of them. */
export interface Import {
  database: string
  files: { path: string; choices: Choices }[]
}

export interface Line {
  number: number
  text: string
}

export interface Question {
  column: string
  about: 'date_order' | 'decimal'
  example: Line
}

export interface TablePreview {
  name: string
  sheet: string
  rows: number
  heading: number
  top: Line[]
  columns: { name: string; reading: Reading; comment: string; aside: boolean }[]
  sample: Cell[][]
  notes: string[]
  questions: Question[]
}

export interface FilePreview {
  path: string
  name: string
  /** Empty for a workbook. */
  separator: string
  tables: TablePreview[]
}

export type ServerKind = 'postgresql' | 'mysql' | 'trino'
export type Encryption = 'disable' | 'prefer' | 'require' | 'verify-ca' | 'verify-full'

export interface ServerConnection {
  kind: ServerKind
  host: string
  /** 0 for the usual one. */
  port: number
  database: string
  schema: string
  user: string
  /** Empty to use the one that is saved. */
  password: string
  encryption: Encryption
  authority: string
  certificate: string
  key: string
  time_zone: string
}

export interface ConnectionTest {
  message: string
  caution: string
  /** What to open. It holds no password. */
  location: string
  notice: string
}
