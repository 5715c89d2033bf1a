import { formatCell } from '../values/cells'
import { decimalsFor } from '../values/numbers'
import type { PlotChart } from './shape'

/** Built as elements: given a string, the chart library would read cell text as HTML. */
export function tooltipFor({ labels, series }: PlotChart, index: number, colours: string[]): HTMLElement {
  const tooltip = element('div', 'tooltip', '')
  tooltip.append(element('strong', 'label', labels[index] ?? ''))
  series.forEach(({ name, values }, position) => {
    const cell = values[index]
    if (!cell) return
    const swatch = element('span', 'swatch', '')
    swatch.style.background = colours[position % colours.length] ?? ''
    tooltip.append(swatch, element('span', 'name', name), element('span', 'value', formatCell(cell, decimalsFor(values))))
  })
  return tooltip
}

function element(tag: string, className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent })
}
