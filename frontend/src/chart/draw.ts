import { BarChart, LineChart, PieChart, ScatterChart } from 'echarts/charts'
import { GridComponent, LegendPlainComponent, TitleComponent, TooltipComponent } from 'echarts/components'
import { init, use } from 'echarts/core'
import { LabelLayout } from 'echarts/features'
import { SVGRenderer } from 'echarts/renderers'
import type { Chart, Place } from '../bridge/types'
import { chartOption } from './option'
import { paperPalette, type Palette } from './palette'
import { heightOf, keyOf, titleOf } from './shape'

use([
  BarChart,
  LineChart,
  PieChart,
  ScatterChart,
  GridComponent,
  LegendPlainComponent,
  TitleComponent,
  TooltipComponent,
  LabelLayout,
  SVGRenderer,
])

/** Draws a chart that follows its element's size until the returned function is called. Import this lazily. */
export function drawChart(
  element: HTMLElement,
  chart: Chart,
  palette: Palette,
  totals: boolean[],
  onbehind: (place: Place) => void,
): () => void {
  const drawing = init(element, null, { renderer: 'svg' })
  drawing.setOption(chartOption(chart, palette, totals))
  drawing.on('click', ({ seriesIndex = 0, dataIndex }) => {
    const series = chart.series[chart.kind === 'scatter' ? 1 : seriesIndex]
    const row = series?.rows[dataIndex] ?? -1
    if (series && totals[series.column] && row >= 0) onbehind({ row, column: series.column })
  })
  const observer = new ResizeObserver(() => drawing.resize())
  observer.observe(element)
  return () => {
    observer.disconnect()
    drawing.dispose()
  }
}

const WIDTH = 860
const MARGIN = 24
const LINE = 18
const CHARACTERS_IN_LINE = 115

/** Draws a chart as an SVG file that stands alone, with its title, its key and any remarks below it. */
export function drawPicture(chart: Chart, remarks: string[]): string {
  const { text, surface } = paperPalette
  const linesOf = (words: string) => Math.ceil(words.length / CHARACTERS_IN_LINE)
  const key = keyOf(chart)
  const footnotes = [chart.note, ...remarks].filter(Boolean)
  const top = MARGIN + 30 + 24 * linesOf(key.join('        '))
  const bottom = MARGIN + LINE * footnotes.reduce((lines, words) => lines + linesOf(words), 0)
  const drawing = init(null, null, {
    renderer: 'svg',
    ssr: true,
    width: WIDTH,
    height: top + heightOf(chart) + 60 + bottom,
  })
  const bounds = { top, bottom, left: MARGIN, right: MARGIN }
  const option = chartOption(chart, paperPalette)
  const wrapped = { width: WIDTH - 2 * MARGIN, overflow: 'break' }
  drawing.setOption({
    ...option,
    backgroundColor: surface,
    tooltip: undefined,
    grid: option.grid && {
      top: top + 16,
      bottom: bottom + 8,
      left: MARGIN,
      right: chart.kind === 'horizontal' ? 110 : 2 * MARGIN,
      outerBounds: bounds,
    },
    series: [option.series ?? []]
      .flat()
      .map((series, index) => ({ ...series, name: key[index], ...(chart.kind === 'pie' && bounds) })),
    legend: {
      show: key.length > 0,
      left: MARGIN,
      top: MARGIN + 26,
      padding: 0,
      icon: 'roundRect',
      itemWidth: 10,
      itemHeight: 10,
      textStyle: { color: text },
    },
    title: [
      { text: titleOf(chart), left: MARGIN, top: MARGIN - 4, padding: 0, textStyle: { fontSize: 16, ...wrapped } },
      {
        text: footnotes.join('\n'),
        left: MARGIN,
        bottom: MARGIN / 2,
        padding: 0,
        textStyle: { fontSize: 12, lineHeight: LINE, fontWeight: 'normal', color: text, ...wrapped },
      },
    ],
  })
  const svg = drawing.renderToSVGString()
  drawing.dispose()
  // XML allows no control characters, and a cell may hold one.
  return svg.replace(/[^\t\n\r\P{Cc}]/gu, '')
}
