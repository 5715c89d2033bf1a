import { BarChart, LineChart, PieChart, ScatterChart } from 'echarts/charts'
import { GridComponent, LegendPlainComponent, TitleComponent, TooltipComponent } from 'echarts/components'
import { init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import type { Chart } from '../bridge/types'
import { chartOption, nearestOnLine } from './option'
import { paperPalette, type Palette } from './palette'
import { heightOf, keyOf, pointAt, titleOf, type Pointed } from './shape'

use([
  BarChart,
  LineChart,
  PieChart,
  ScatterChart,
  GridComponent,
  LegendPlainComponent,
  TitleComponent,
  TooltipComponent,
  SVGRenderer,
])

/** Draws a chart that follows its element's size until the returned function is called. Import this lazily. */
export function drawChart(
  element: HTMLElement,
  chart: Chart,
  palette: Palette,
  totals: boolean[],
  onbehind: (point: Pointed) => void,
): () => void {
  const drawing = init(element, null, { renderer: 'svg' })
  const layOut = () => drawing.setOption(chartOption(chart, palette, totals, element.clientWidth))
  const show = (series: number, index: number) => {
    const point = pointAt(chart, totals, series, index)
    if (point) onbehind(point)
  }
  layOut()
  if (chart.kind === 'line' || chart.kind === 'area') {
    // A long line has no marks to hit, so a click anywhere picks the nearest point.
    drawing.getZr().on('click', ({ offsetX, offsetY }) => {
      if (!drawing.containPixel('grid', [offsetX, offsetY])) return
      const [x = 0, y = 0] = drawing.convertFromPixel('grid', [offsetX, offsetY])
      show(...nearestOnLine(chart, x, y))
    })
  } else drawing.on('click', ({ seriesIndex = 0, dataIndex }) => show(seriesIndex, dataIndex))
  const observer = new ResizeObserver(() => {
    drawing.resize()
    layOut()
  })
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
  const option = chartOption(chart, paperPalette, [], WIDTH - 3 * MARGIN)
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
