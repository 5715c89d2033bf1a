import type { Figure, Place } from '../bridge/types'
import { textsIn } from './markdown'

const origins: Record<Figure['source'], string> = {
  cell: 'Taken from the result',
  arithmetic: 'Worked out from the result',
  question: '',
  unverified: 'This number could not be traced to your data',
}

/** Wraps each figure, in the order of the text, so that pointing at it or focusing it reports its cells. */
export function markFigures(root: HTMLElement, figures: Figure[], onpoint: (cells: Place[]) => void): void {
  const texts = textsIn(root).filter(({ parentElement }) => parentElement?.tagName !== 'BUTTON')
  for (const figure of figures) {
    const found = texts.findIndex(({ data }) => offsetOf(figure.text, data) >= 0)
    const text = texts[found]
    if (!text) continue
    const number = text.splitText(offsetOf(figure.text, text.data))
    texts.splice(0, found + 1, number.splitText(figure.text.length))
    if (origins[figure.source]) number.replaceWith(mark(figure, onpoint))
  }
}

/** Finds where a number stands by itself in a text, and not as a part of a longer number or of a name. */
function offsetOf(number: string, text: string): number {
  for (let at = text.indexOf(number); at >= 0; at = text.indexOf(number, at + 1)) {
    const continues =
      /(?:\d[.,]?|\b[A-Za-z])$/.test(text.slice(0, at)) || /^[.,]?\d/.test(text.slice(at + number.length))
    if (!continues) return at
  }
  return -1
}

function mark({ text, source, cells }: Figure, onpoint: (cells: Place[]) => void): HTMLElement {
  const span = Object.assign(document.createElement('span'), { textContent: text, title: origins[source], tabIndex: 0 })
  span.classList.add('figure', source)
  for (const event of ['pointerenter', 'focus']) span.addEventListener(event, () => onpoint(cells))
  for (const event of ['pointerleave', 'blur']) span.addEventListener(event, () => onpoint([]))
  return span
}
