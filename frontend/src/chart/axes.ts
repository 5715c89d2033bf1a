import type { XAXisComponentOption, YAXisComponentOption } from 'echarts'
import type { Chart, Series } from '../bridge/types'
import { locale } from '../values/locale'
import type { Palette } from './palette'
import { fits, labelsOf } from './shape'

type Axis = XAXisComponentOption & YAXisComponentOption
type Grain = Chart['grain']

const DAY_MS = 86_400_000
const FEW_POINTS = 12
const LEAST_BAND = 14
const ROOMY_BAND = 24

const grains: Record<Grain, { shortest: number; format: Intl.DateTimeFormatOptions }> = {
  year: { shortest: 365 * DAY_MS, format: { year: 'numeric' } },
  quarter: { shortest: 92 * DAY_MS, format: { year: 'numeric' } },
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
  if (grain === 'quarter')
    return (time) => `Q${Math.floor(new Date(time).getUTCMonth() / 3) + 1} ${format.format(time)}`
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

/** `band` is the room that each label has, in pixels. Labels that have too little slant, and then thin out. */
export function categoryAxis(chart: Chart, palette: Palette, band: number): Axis {
  const labels = labelsOf(chart)
  const isUpright = chart.kind === 'bar' || chart.kind === 'stacked'
  const slant = isUpright && !labels.every((label) => fits(label, band))
  const showsEach = chart.kind === 'horizontal' || (isUpright && (!slant || band >= LEAST_BAND))
  return {
    type: 'category',
    data: labels,
    inverse: chart.kind === 'horizontal',
    axisTick: { show: false },
    axisLine: { lineStyle: { color: palette.baseline } },
    axisLabel: {
      color: palette.text,
      interval: showsEach ? 0 : 'auto',
      rotate: slant ? (band < ROOMY_BAND ? 90 : 45) : 0,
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
      customValues: times.length <= FEW_POINTS || grain === 'quarter' ? times : undefined,
      formatter: timeFormatter(grain),
    },
  }
}
