import type { Chart, Place } from '../bridge/types'
import { locale } from '../values/locale'
import type { Palette } from './palette'

const USUAL_HEIGHT = 250

const edgeFormat = new Intl.NumberFormat(locale, { maximumSignificantDigits: 12 })

/** A histogram's bar includes its lower edge, and not its upper one. */
export function labelsOf({ kind, labels, edges }: Chart): string[] {
  if (kind !== 'histogram') return labels
  const texts = edges.map(({ text }) => edgeFormat.format(Number(text)))
  return texts.slice(1).map((upper, index) => `${texts[index]} to <${upper}`)
}

const LETTER_WIDTH = 6.8

/** Whether a label fits into a width in pixels. */
export const fits = (label: string, width: number) => label.length * LETTER_WIDTH + 4 <= width

/** Whether the labels may need room to slant under upright bars. */
function needsSlant({ kind, labels }: Chart): boolean {
  const longest = Math.max(0, ...labels.map((label) => label.length))
  return (kind === 'bar' || kind === 'stacked') && (longest * labels.length > 72 || longest > 18)
}

export function heightOf(chart: Chart): number {
  if (chart.kind !== 'horizontal') return USUAL_HEIGHT + (needsSlant(chart) || chart.kind === 'pie' ? 40 : 0)
  const band = Math.max(chart.labels.length > 12 ? 21 : 26, chart.series.length * 12 + 10)
  return chart.labels.length * band + 40
}

/** What the colours stand for, where the chart does not say so itself. */
export function keyOf({ kind, series }: Chart): string[] {
  return series.length > 1 && kind !== 'scatter' ? series.map(({ name }) => name) : []
}

/** Whether a label or a series stands for several small ones. */
export const isOther = (name = '') => /^Other \(\d+\)$/.test(name)

/** The colour of each series, or of a pie's slices. */
export function coloursOf(chart: Chart, { series, baseline }: Palette): string[] {
  const names = chart.kind === 'pie' ? chart.labels : keyOf(chart)
  return series.map((colour, index) => (isOther(names[index]) ? baseline : colour))
}

const lowered = (name = '') => name.replace(/^\p{Lu}(?=\p{Ll})/u, (initial) => initial.toLowerCase())

export function titleOf({ kind, title, series, axis }: Chart): string {
  if (title) return title
  const names = series.map(({ name }) => name)
  if (kind === 'scatter') return `${names[1]} against ${lowered(names[0])}`
  if (names.length > 1) return axis && `By ${lowered(axis)}`
  return [...names, lowered(axis)].filter(Boolean).join(' by ')
}

/** A cell of a result or, for a value such as "Other", the rows that were summed. */
export type Pointed = Place & { label?: string; summed?: number[] }

/** Gives what stands behind a value of a chart, if that can be shown. `totals` has an entry for each column. */
export function pointAt(chart: Chart, totals: boolean[], seriesIndex: number, index: number): Pointed | undefined {
  const series = chart.series[chart.kind === 'scatter' ? 1 : seriesIndex]
  if (!series) return undefined
  const [column, row = -1, rows] = [series.column, series.rows[index], series.summed?.[index]]
  const label = [chart.labels[index], keyOf(chart)[seriesIndex]].filter(Boolean).join(', ')
  if (rows) return { row, column, label, summed: rows }
  return totals[column] && row >= 0 ? { row, column, label } : undefined
}
