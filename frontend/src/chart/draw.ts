import { BarChart, LineChart } from 'echarts/charts'
import { GridComponent, TooltipComponent } from 'echarts/components'
import { init, use } from 'echarts/core'
import { LabelLayout } from 'echarts/features'
import { SVGRenderer } from 'echarts/renderers'
import { chartOption } from './option'
import type { Palette } from './palette'
import type { PlotChart } from './shape'

use([BarChart, LineChart, GridComponent, TooltipComponent, LabelLayout, SVGRenderer])

/** Draws a chart that follows its element's size until the returned function is called. Import this lazily. */
export function drawChart(element: HTMLElement, chart: PlotChart, palette: Palette): () => void {
  const drawing = init(element, null, { renderer: 'svg' })
  drawing.setOption(chartOption(chart, palette))
  const observer = new ResizeObserver(() => drawing.resize())
  observer.observe(element)
  return () => {
    observer.disconnect()
    drawing.dispose()
  }
}
