import type { Chart } from '../bridge/types'
import { formatCell } from '../values/cells'
import { decimalsFor } from '../values/numbers'
import { labelsOf } from './shape'

/** A tooltip is built from elements. Given a string, the chart library would read cell text as HTML. */
export function tooltipFor(chart: Chart, index: number, colours: string[]): HTMLElement {
  const tooltip = element('div', 'tooltip', '')
  tooltip.append(element('strong', 'label', labelsOf(chart)[index] ?? ''))
  chart.series.forEach(({ name, values, fraction }, position) => {
    const cell = values[index]
    if (!cell) return
    const swatch = element('span', 'swatch', '')
    swatch.style.background =
      colours[({ pie: index, scatter: 0 }[chart.kind as string] ?? position) % colours.length] ?? ''
    tooltip.append(
      swatch,
      element('span', 'name', name),
      element('span', 'value', formatCell(cell, decimalsFor(values), fraction)),
    )
  })
  return tooltip
}

function element(tag: string, className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent })
}
