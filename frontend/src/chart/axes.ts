import type { XAXisComponentOption, YAXisComponentOption } from 'echarts'
import type { Chart, Series } from '../bridge/types'
import { locale } from '../values/locale'
import type { Palette } from './palette'
import { labelsOf, needsSlant } from './shape'

type Axis = XAXisComponentOption & YAXisComponentOption
type Grain = Chart['grain']

const DAY_MS = 86_400_000
const FEW_POINTS = 12
const MOST_NAMED_BARS = 30

const grains: Record<Grain, { shortest: number; format: Intl.DateTimeFormatOptions }> = {
  year: { shortest: 365 * DAY_MS, format: { year: 'numeric' } },
  month: { shortest: 31 * DAY_MS, format: { year: 'numeric', month: 'short' } },
  day: { shortest: DAY_MS, format: { dateStyle: 'medium' } },
  time: { shortest: 1000, format: { dateStyle: 'medium', timeStyle: 'short' } },
  '': { shortest: 1000, format: { dateStyle: 'medium' } },
}

const compact = new Intl.NumberFormat(locale, { notation: 'compact', maximumSignificantDigits: 4 })
const percent = new Intl.NumberFormat(locale, { style: 'percent', maximumSignificantDigits: 4 })
const plain = new Intl.NumberFormat(locale, { maximumSignificantDigits: 6 })

/** Formats in UTC: a stored date has no zone, and must not slip a day in the user's. */
export function timeFormatter(grain: Grain): (time: number) => string {
  const format = new Intl.DateTimeFormat(locale, { ...grains[grain].format, timeZone: 'UTC' })
  return (time) => format.format(time)
}

/** The axis always includes zero, so that no difference looks larger than it is. */
export function valueAxis(series: Series[], palette: Palette): Axis {
  const cells = series.flatMap(({ values }) => values)
  const amounts = cells.some(({ text }) => Math.abs(Number(text)) >= 100_000) ? compact : plain
  const format = series.every(({ fraction }) => fraction) ? percent : amounts
  return {
    type: 'value',
    scale: false,
    splitNumber: 4,
    minInterval: cells.some(({ kind }) => kind === 'real') ? 0 : 1,
    axisLabel: { color: palette.text, hideOverlap: true, formatter: (value: number) => format.format(value) },
    splitLine: { lineStyle: { color: palette.line } },
  }
}

export function categoryAxis(chart: Chart, palette: Palette): Axis {
  const labels = labelsOf(chart)
  const slant = needsSlant(chart)
  const showsEach = ['bar', 'stacked', 'horizontal'].includes(chart.kind) && labels.length <= MOST_NAMED_BARS
  return {
    type: 'category',
    data: labels,
    inverse: chart.kind === 'horizontal',
    axisTick: { show: false },
    axisLine: { lineStyle: { color: palette.baseline } },
    axisLabel: {
      color: palette.text,
      interval: showsEach ? 0 : 'auto',
      rotate: slant ? 40 : 0,
      width: slant ? 110 : 190,
      overflow: 'truncate',
    },
  }
}

export function timeAxis(times: number[], grain: Grain, palette: Palette): Axis {
  return {
    type: 'time',
    minInterval: grains[grain].shortest,
    axisTick: { show: false },
    axisLine: { lineStyle: { color: palette.baseline } },
    axisLabel: {
      color: palette.text,
      hideOverlap: true,
      padding: [0, 6],
      customValues: times.length <= FEW_POINTS ? times : undefined,
      formatter: timeFormatter(grain),
    },
  }
}
