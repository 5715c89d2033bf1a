import type { BoardFilter, BoardItem, BoardLayout, Schedule } from '../bridge/types'

export const tilesOf = (board: BoardLayout | undefined): string[] =>
  board?.items.filter(({ kind }) => kind === 'tile').map(({ id }) => id) ?? []

/** Gives the items with one of them at another place. */
export function moved(items: BoardItem[], from: number, to: number): BoardItem[] {
  const others = items.filter((_, index) => index !== from)
  return [...others.slice(0, to), ...items.slice(from, from + 1), ...others.slice(to)]
}

export function freeName(boards: BoardLayout[]): string {
  let number = boards.length + 1
  while (boards.some(({ name }) => name.toLowerCase() === `board ${number}`)) number++
  return `Board ${number}`
}

/** Puts a filter in place of any on the same column. One with no values is taken away. */
export function withFilter(filters: BoardFilter[], filter: BoardFilter): BoardFilter[] {
  return [...filters.filter(({ column }) => column !== filter.column), filter].filter(({ values }) => values.length > 0)
}

export const filterName = ({ column, values }: BoardFilter): string =>
  `${column.slice(column.lastIndexOf('.') + 1)}: ${values.join(', ')}`

/** The periods that move with the calendar, as the app reads them. */
export const movingPeriods = [
  'last month',
  'this month',
  'last quarter',
  'this quarter',
  'last 3 months',
  'last 12 months',
  'year to date',
  'last year',
].map((value) => ({ value, name: value.charAt(0).toUpperCase() + value.slice(1) }))

export const hourName = (hour: number): string => `${String(hour).padStart(2, '0')}:00`

export const scheduleName = ({ day, hour }: Schedule): string => `on day ${day} of each month, at ${hourName(hour)}`
