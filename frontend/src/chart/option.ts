import type { BarSeriesOption, EChartsOption, LineSeriesOption } from 'echarts'
import type { Cell, Chart, Series } from '../bridge/types'
import { formatCell } from '../values/cells'
import { locale } from '../values/locale'
import { decimalsFor, isNumber } from '../values/numbers'
import { categoryAxis, timeAxis, valueAxis } from './axes'
import type { Palette } from './palette'
import { coloursOf, fits, isOther, labelsOf } from './shape'
import { tooltipFor } from './tooltip'

const MOST_MARKED_POINTS = 40
const USUAL_WIDTH = 780
const AXIS_WIDTH = 70

const share = new Intl.NumberFormat(locale, { style: 'percent', maximumFractionDigits: 1 })

/** `totals` says for each column of the result whether its values can be clicked. `width` is in pixels. */
export function chartOption(
  chart: Chart,
  palette: Palette,
  totals: boolean[] = [],
  width = USUAL_WIDTH,
): EChartsOption {
  const cursorOf = ({ column }: Series) => (totals[column] && chart.kind !== 'histogram' ? 'pointer' : 'default')
  const colours = coloursOf(chart, palette)
  const byItem = chart.kind === 'pie' || chart.kind === 'scatter'
  return {
    useUTC: true,
    animation: false,
    color: colours,
    textStyle: { fontFamily: palette.font },
    ...(chart.kind === 'pie' ? pie : chart.kind === 'scatter' ? scatter : alongAxis)(chart, palette, cursorOf, width),
    tooltip: {
      trigger: byItem ? 'item' : 'axis',
      confine: true,
      transitionDuration: 0,
      backgroundColor: palette.surface,
      borderColor: palette.line,
      borderRadius: 8,
      axisPointer: {
        type: isLine(chart) ? 'line' : 'shadow',
        lineStyle: { color: palette.baseline },
        shadowStyle: { color: palette.baseline, opacity: 0.2 },
      },
      formatter: (points) => tooltipFor(chart, [points].flat()[0]?.dataIndex ?? 0, colours),
    },
  }
}

type Layout = (chart: Chart, palette: Palette, cursorOf: (series: Series) => string, width: number) => EChartsOption

const isLine = ({ kind }: Chart) => kind === 'line' || kind === 'area'

function grid(top: number, right: number): EChartsOption['grid'] {
  // Labels are pushed right up to the outer bounds, which must leave room for descenders.
  return { top, right, bottom: 4, left: 4, outerBounds: { top: 0, right: 0, bottom: 6, left: 0 } }
}

const alongAxis: Layout = (chart, palette, cursorOf, width) => {
  const band = (width - AXIS_WIDTH) / Math.max(labelsOf(chart).length, 1)
  const horizontal = chart.kind === 'horizontal'
  const values = valueAxis(chart.series, palette)
  const labels =
    chart.times.length > 0 ? timeAxis(chart.times, chart.grain, palette) : categoryAxis(chart, palette, band)
  return {
    grid: horizontal ? grid(6, roomForValues(chart)) : grid(22, 16),
    xAxis: horizontal ? values : labels,
    yAxis: horizontal ? labels : values,
    series: chart.series.map((series) => ({
      ...(isLine(chart) ? line(series, chart) : bars(series, chart, palette, band)),
      cursor: cursorOf(series),
    })),
  }
}

function bars(series: Series, chart: Chart, palette: Palette, band: number): BarSeriesOption {
  const [horizontal, stacked, binned] = ['horizontal', 'stacked', 'histogram'].map((kind) => chart.kind === kind)
  const texts = valueTexts(series)
  return {
    type: 'bar',
    data: series.values.map((cell, index) => {
      const value = plotted(cell)
      return value !== null && chart.series.length === 1 && isOther(chart.labels[index])
        ? { value, itemStyle: { color: palette.baseline } }
        : value
    }),
    stack: stacked ? 'all' : undefined,
    barMaxWidth: binned ? undefined : 56,
    barCategoryGap: binned ? 1 : '30%',
    itemStyle: { borderRadius: stacked || binned ? 0 : 3 },
    label: {
      // Figures stand on all of the bars or on none.
      show: chart.series.length === 1 && (horizontal || texts.every((text) => fits(text, band))),
      position: horizontal ? 'right' : 'top',
      color: palette.text,
      formatter: ({ dataIndex }) => texts[dataIndex] ?? '',
    },
  }
}

function line({ values }: Series, { kind, times, series }: Chart): LineSeriesOption {
  const stacked = kind === 'area' && series.length > 1
  // Only amounts that add up are stacked, so a missing amount can be drawn as zero.
  const points = values.map((cell) => plotted(cell) ?? (stacked ? 0 : null))
  return {
    type: 'line',
    data: times.length > 0 ? points.map((point, index) => [times[index] ?? null, point]) : points,
    stack: stacked ? 'all' : undefined,
    connectNulls: false,
    // A point between two gaps has no line, and would vanish without its mark.
    showSymbol: points.length <= MOST_MARKED_POINTS || points.includes(null),
    showAllSymbol: true,
    symbol: 'circle',
    symbolSize: 6,
    lineStyle: { width: 2.25 },
    areaStyle: kind === 'area' ? { opacity: stacked ? 0.55 : 0.25 } : undefined,
  }
}

const pie: Layout = ({ labels, series }, palette, cursorOf) => ({
  series: series.map((one) => ({
    type: 'pie',
    radius: ['42%', '74%'],
    cursor: cursorOf(one),
    data: one.values.map((cell) => plotted(cell) ?? 0),
    percentPrecision: 4,
    itemStyle: { borderColor: palette.surface, borderWidth: 2 },
    label: {
      color: palette.text,
      formatter: ({ dataIndex, percent = 0 }) => `${labels[dataIndex]}  ${share.format(percent / 100)}`,
    },
  })),
})

const scatter: Layout = ({ series: [x, y] }, palette, cursorOf) => {
  if (!x || !y) return {}
  // A scatter plot compares positions and not lengths, so its axes need not include zero.
  const axis = (series: Series) => ({
    ...valueAxis([series], palette),
    scale: true,
    name: series.name,
    nameLocation: 'middle' as const,
    nameGap: 28,
    nameTextStyle: { color: palette.text },
    axisLine: { show: false },
    axisTick: { show: false },
  })
  const data = x.values.map((cell, index) => [cell, y.values[index] ?? cell].map((one) => plotted(one) ?? NaN))
  return {
    grid: grid(12, 16),
    xAxis: axis(x),
    yAxis: axis(y),
    series: [{ type: 'scatter', data, symbolSize: 8, cursor: cursorOf(y) }],
  }
}

/** Gives the series and the index of the point that is nearest to some coordinates. */
export function nearestOnLine({ kind, times, labels, series }: Chart, x: number, y: number): [number, number] {
  const nearest = (values: number[], wanted: number) =>
    values.reduce(
      (best, value, at) => (Math.abs(value - wanted) < Math.abs((values[best] ?? 0) - wanted) ? at : best),
      0,
    )
  const index = nearest(times.length > 0 ? times : [...labels.keys()], x)
  const values = series.map(({ values }) => values[index] && plotted(values[index]))
  if (kind !== 'area')
    return [
      nearest(
        values.map((value) => value ?? Infinity),
        y,
      ),
      index,
    ]
  let top = 0
  const within = values.findIndex((value) => (top += value ?? 0) >= y)
  return [within < 0 ? series.length - 1 : within, index]
}

/** Gives a cell's position on the chart. The figures that the user reads come from the cell's text instead. */
function plotted(cell: Cell): number | null {
  const value = Number(cell.text)
  return isNumber(cell) && Number.isFinite(value) ? value : null
}

function valueTexts({ values, fraction }: Series): string[] {
  const decimals = decimalsFor(values)
  return values.map((cell) => formatCell(cell, decimals, fraction))
}

function roomForValues({ series }: Chart): number {
  return 12 + 7 * Math.max(0, ...series.flatMap(valueTexts).map((text) => text.length))
}
