import type { Cell } from '../bridge/types'
import { formatFraction, formatNumber } from './numbers'
import { countOf, formatBytes } from './quantities'

/** A cell as the user reads it. With null for `decimals`, a number is a label and stays as stored. */
export function formatCell(cell: Cell, decimals: number | null, isFraction = false): string {
  switch (cell.kind) {
    case 'null':
      return 'empty'
    case 'blob':
      return `File data, ${formatBytes(Number(cell.text))}`
    case 'text':
    case 'boolean':
      return cell.text
    case 'integer':
    case 'real':
      if (isFraction) return formatFraction(cell)
      return decimals === null ? cell.text : formatNumber(cell, decimals)
  }
}

/** The unrounded value, for a tooltip. */
export function exactText(cell: Cell): string {
  if (cell.kind === 'null') return 'No value is stored here'
  if (cell.kind === 'blob') return countOf(Number(cell.text), 'byte')
  return cell.text.length > 1000 ? `${cell.text.slice(0, 1000)}…` : cell.text
}
