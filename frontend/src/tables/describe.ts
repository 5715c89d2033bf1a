import type { Table } from '../bridge/types'
import { countOf } from '../values/quantities'

// The first match wins, so the order keeps DATETIME from being read as a DATE, and POINT as an INT.
const plainTypes: [RegExp, string][] = [
  [/]$|^ARRAY/i, 'List'],
  [/^(?:STRUCT|ROW|MAP)/i, 'Several values'],
  [/^ENUM/i, 'Text'],
  [/INTERVAL/i, 'Length of time'],
  [/DATETIME|TIMESTAMP/i, 'Date and time'],
  [/DATE/i, 'Date'],
  [/TIME/i, 'Time'],
  [/BOOL/i, 'Yes or no'],
  [/POINT|POLYGON|LINESTRING|GEOMETRY/i, 'Map shape'],
  [/INT/i, 'Whole number'],
  [/CHAR|TEXT|CLOB|STRING|JSON|UUID/i, 'Text'],
  [/REAL|FLOA|DOUB|NUM|DEC|MONEY/i, 'Number'],
  [/BLOB|BINARY|BYTEA/i, 'File data'],
]

/** A declared type in everyday words, or empty when it says nothing that a reader could use. */
export function plainType(declared: string): string {
  return plainTypes.find(([pattern]) => pattern.test(declared))?.[1] ?? ''
}

export function linkedTables(table: Table, column: string): string[] {
  const links = table.foreign_keys.filter(({ columns }) => columns.includes(column))
  return [...new Set(links.map((link) => link.table))]
}

/** The tables whose own name, or a column's name, holds the search text. */
export function filterTables(tables: Table[], search: string): Table[] {
  const wanted = search.trim().toLowerCase()
  const matches = ({ name }: { name: string }) => name.toLowerCase().includes(wanted)
  return [...tables.filter(matches), ...tables.filter((table) => !matches(table) && table.columns.some(matches))]
}

/** Puts the views after the tables. */
export const tablesFirst = (tables: Table[]): Table[] => [...tables].sort((a, b) => Number(a.view) - Number(b.view))

/** Words what a database has, as in "13 tables and 17 views". */
export function countTables(tables: Table[]): string {
  const views = tables.filter(({ view }) => view).length
  return countOf(tables.length - views, 'table') + (views > 0 ? ` and ${countOf(views, 'view')}` : '')
}
