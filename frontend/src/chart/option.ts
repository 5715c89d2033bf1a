import type { BarSeriesOption, EChartsOption, LineSeriesOption } from 'echarts'
import type { Cell, Series } from '../bridge/types'
import { formatCell } from '../values/cells'
import { decimalsFor, isNumber } from '../values/numbers'
import { categoryAxis, timeAxis, valueAxis } from './axes'
import type { Palette } from './palette'
import { isHorizontal, type PlotChart } from './shape'
import { tooltipFor } from './tooltip'

const MOST_MARKED_POINTS = 40

export function chartOption(chart: PlotChart, palette: Palette): EChartsOption {
  const horizontal = isHorizontal(chart)
  const values = valueAxis(chart, palette)
  const labels =
    chart.kind === 'line' && chart.times.length > 0
      ? timeAxis(chart.times, chart.grain, palette)
      : categoryAxis(chart, horizontal, palette)

  return {
    useUTC: true,
    animation: false,
    color: palette.series,
    textStyle: { fontFamily: palette.font },
    grid: {
      top: horizontal ? 6 : 22,
      right: horizontal ? roomForValues(chart) : 16,
      bottom: 4,
      left: 4,
      // Labels are pushed right up to these bounds, which must leave room for descenders.
      outerBounds: { top: 0, right: 0, bottom: 6, left: 0 },
    },
    xAxis: horizontal ? values : labels,
    yAxis: horizontal ? labels : values,
    series: chart.series.map((series) =>
      chart.kind === 'bar' ? bars(series, chart, palette) : line(series, chart.times, chart.series.length === 1),
    ),
    tooltip: {
      trigger: 'axis',
      confine: true,
      transitionDuration: 0,
      backgroundColor: palette.surface,
      borderColor: palette.line,
      borderRadius: 8,
      axisPointer: {
        type: chart.kind === 'bar' ? 'shadow' : 'line',
        lineStyle: { color: palette.baseline },
        shadowStyle: { color: palette.baseline, opacity: 0.2 },
      },
      formatter: (points) => tooltipFor(chart, [points].flat()[0]?.dataIndex ?? 0, palette.series),
    },
  }
}

function bars(series: Series, chart: PlotChart, palette: Palette): BarSeriesOption {
  const horizontal = isHorizontal(chart)
  const texts = valueTexts(series)
  return {
    type: 'bar',
    data: series.values.map(plotted),
    barMaxWidth: 56,
    barCategoryGap: '30%',
    cursor: 'default',
    itemStyle: { borderRadius: 3 },
    labelLayout: { hideOverlap: !horizontal },
    label: {
      show: chart.series.length === 1,
      position: horizontal ? 'right' : 'top',
      color: palette.text,
      formatter: ({ dataIndex }) => texts[dataIndex] ?? '',
    },
  }
}

function line({ values }: Series, times: number[], filled: boolean): LineSeriesOption {
  const points = values.map(plotted)
  return {
    type: 'line',
    data: times.length > 0 ? points.map((point, index) => [times[index] ?? null, point]) : points,
    connectNulls: false,
    // A point between two gaps has no line, and would vanish without its mark.
    showSymbol: points.length <= MOST_MARKED_POINTS || points.includes(null),
    showAllSymbol: true,
    symbol: 'circle',
    symbolSize: 6,
    cursor: 'default',
    lineStyle: { width: 2.25 },
    areaStyle: filled ? { opacity: 0.08 } : undefined,
  }
}

/** A position on the chart. The figures that the user reads come from the cell's text instead. */
function plotted(cell: Cell): number | null {
  const value = Number(cell.text)
  return isNumber(cell) && Number.isFinite(value) ? value : null
}

function valueTexts({ values }: Series): string[] {
  const decimals = decimalsFor(values)
  return values.map((cell) => formatCell(cell, decimals))
}

function roomForValues({ series }: PlotChart): number {
  return 12 + 7 * Math.max(0, ...series.flatMap(valueTexts).map((text) => text.length))
}
