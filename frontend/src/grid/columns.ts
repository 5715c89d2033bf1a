import type { Cell, ResultColumn } from '../bridge/types'
import { formatCell } from '../values/cells'
import { decimalsFor } from '../values/numbers'

export interface ColumnLayout {
  title: string
  name: string
  /** Null where numbers are labels, to be shown as stored. */
  decimals: number | null
  fraction?: boolean
  alignEnd: boolean
  total: boolean
  width: number
}

const CHARACTER_WIDTH = 8.4
const PADDING = 34
const NARROWEST = 72
const WIDEST = 340

export function layOutColumns(columns: ResultColumn[], rows: Cell[][]): ColumnLayout[] {
  const headings = columns.map(({ name, title, role, total, fraction }) => ({
    name,
    title,
    total,
    fraction,
    decimals: role === 'measure' ? 0 : null,
    alignEnd: role === 'measure',
    width: widthOf(title.length + 1),
  }))
  return fitRows(headings, rows)
}

/** Makes room for more rows. Widths and decimals only grow, so columns do not jitter as the user scrolls. */
export function fitRows(columns: ColumnLayout[], rows: Cell[][]): ColumnLayout[] {
  return columns.map((column, index) => {
    const cells = rows.flatMap((row) => row[index] ?? [])
    const decimals = column.decimals === null ? null : Math.max(column.decimals, decimalsFor(cells))
    const longest = Math.max(0, ...cells.map((cell) => formatCell(cell, decimals, column.fraction).length))
    return { ...column, decimals, width: Math.max(column.width, widthOf(longest)) }
  })
}

/** Gives each column's width. If they would not fill the room, those that the user has not set are stretched. */
export function stretchWidths(columns: ColumnLayout[], room: number, set: Record<number, number>): number[] {
  const stretch = Math.max(1, room / columns.reduce((sum, { width }) => sum + width, 0))
  return columns.map(({ width }, index) => set[index] ?? Math.floor(width * stretch))
}

export function widthOf(characters: number): number {
  return Math.min(WIDEST, Math.max(NARROWEST, Math.ceil(characters * CHARACTER_WIDTH) + PADDING))
}
