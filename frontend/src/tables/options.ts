import type { Table } from '../bridge/types'
import { findNamed } from '../definitions/changes'

export interface Option {
  value: string
  name: string
}

export const optionsOf = (named: { name: string }[]): Option[] => named.map(({ name }) => ({ value: name, name }))

export const columnsOf = (tables: Table[], table: string): Option[] =>
  optionsOf(findNamed(tables, table)?.columns ?? [])

/** Lists columns as table.column. */
export const fieldsOf = (tables: Table[]): Option[] =>
  tables.flatMap((table) =>
    table.columns.map(({ name }) => ({ value: `${table.name}.${name}`, name: `${table.name}: ${name}` })),
  )

/** Lists the columns of a table, and then those of the tables that it refers to, as table.column. */
export function reachableFrom(tables: Table[], name: string): Option[] {
  const table = findNamed(tables, name)
  const isParent = (other: Table) => other !== table && table?.foreign_keys.some((key) => key.table === other.name)
  return [...ownFields(tables, name), ...fieldsOf(tables.filter(isParent))]
}

export const ownFields = (tables: Table[], table: string): Option[] =>
  columnsOf(tables, table).map(({ name }) => ({ value: `${table}.${name}`, name }))
