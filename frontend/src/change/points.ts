import type { Cell, Place, Result } from '../bridge/types'
import type { Pointed } from '../chart/shape'
import type { Option } from '../tables/options'

/** Names a row by the cells that are no figures. */
export function labelOf({ columns }: Result, cells: Cell[]): string {
  const labels = cells.filter(({ text }, index) => text && columns[index]?.role !== 'measure' && !columns[index]?.total)
  return labels.map(({ text }) => text).join(', ')
}

/** Lists the rows that are at hand, and the one that was pointed at. */
export function rowOptions(result: Result, pointed: Pointed): Option[] {
  const options = result.preview.rows.map((cells, row) => ({
    value: String(row),
    name: labelOf(result, cells) || '(empty)',
  }))
  if (pointed.row < options.length) return options
  return [...options, { value: String(pointed.row), name: pointed.label || `Row ${pointed.row + 1}` }]
}

/** The figure that is most likely meant: the first measure, in the latest period if the rows are periods. */
export function likeliestPoint({ columns, preview }: Result): Place {
  const column = columns.findIndex(({ role }) => role === 'measure')
  const time = columns.findIndex(({ role }) => role === 'time')
  const times = preview.rows.map((cells) => cells[time]?.text ?? '')
  const latest = times.reduce((best, text, row) => (text > (times[best] ?? '') ? row : best), 0)
  const runsOn = time >= 0 && latest === times.length - 1 && preview.total > times.length
  return { row: runsOn ? preview.total - 1 : latest, column }
}
