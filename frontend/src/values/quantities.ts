import { locale } from './locale'

const oneDecimal = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 })

/** Words a count, as in "1 row" or "2,240 rows". */
export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString(locale)} ${noun}${count === 1 ? '' : 's'}`
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return countOf(bytes, 'byte')
  if (bytes < 1e6) return `${oneDecimal.format(bytes / 1e3)} kB`
  if (bytes < 1e9) return `${oneDecimal.format(bytes / 1e6)} MB`
  return `${oneDecimal.format(bytes / 1e9)} GB`
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 100) return `under ${oneDecimal.format(0.1)} s`
  if (milliseconds < 10_000) return `${oneDecimal.format(milliseconds / 1000)} s`
  const seconds = Math.round(milliseconds / 1000)
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

const moment = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' })

export function formatMoment(milliseconds: number): string {
  return moment.format(milliseconds)
}

/** Words a list, as in "a, b and c". */
export function listOf(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items)
}
