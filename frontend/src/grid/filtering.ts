import type { ResultColumn } from '../bridge/types'

/** Writes a range as it could be typed. Either end may be missing. */
export function rangeText({ from, to }: { from: string; to: string }): string {
  const [low, high] = [from.trim(), to.trim()]
  if (low && high) return `${low} to ${high}`
  return low ? `>= ${low}` : high && `<= ${high}`
}

export const periods = [
  'This week',
  'This month',
  'Last month',
  'This quarter',
  'Last quarter',
  'This year',
  'Last year',
].map((name) => ({ name, value: name.toLowerCase() }))

const examples: Record<ResultColumn['role'], string> = {
  text: 'Words to find, or: <> paid',
  label: '5, or: 100 to 200',
  measure: '> 1000, or: 100 to 200',
  time: 'March 2024, or: >= 2024',
}

export const exampleFor = (column?: ResultColumn): string =>
  column ? examples[column.role] : 'Words to find, or: > 100'
