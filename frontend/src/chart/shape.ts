import type { Chart } from '../bridge/types'

export type PlotChart = Exclude<Chart, { kind: 'figure' }>

const USUAL_HEIGHT = 250

/** Bars lie on their side when their labels would not fit under them. */
export function isHorizontal({ kind, labels }: PlotChart): boolean {
  const longest = Math.max(0, ...labels.map((label) => label.length))
  return kind === 'bar' && (labels.length > 12 || longest * labels.length > 72 || longest > 18)
}

export function heightOf(chart: PlotChart): number {
  if (!isHorizontal(chart)) return USUAL_HEIGHT
  const band = Math.max(chart.labels.length > 12 ? 21 : 26, chart.series.length * 12 + 10)
  return chart.labels.length * band + 40
}

export function titleOf({ series, axis }: PlotChart): string {
  const names = series.map(({ name }) => name)
  const grouping = axis.replace(/^\p{Lu}(?=\p{Ll})/u, (initial) => initial.toLowerCase())
  if (names.length > 1) return grouping && `By ${grouping}`
  return [...names, grouping].filter(Boolean).join(' by ')
}
