import { textsIn } from './markdown'

/** Turns each [2] or [3, 4] into buttons. */
export function linkCitations(root: HTMLElement, oncite: (finding: number) => void): void {
  for (const text of textsIn(root)) {
    const pieces = text.data.split(/\[(\d+(?:,\s*\d+)*)\]/)
    text.replaceWith(
      ...pieces.flatMap((piece, index): (string | Node)[] =>
        index % 2 === 0 ? [piece] : piece.split(',').map((number) => link(Number(number), oncite)),
      ),
    )
  }
}

function link(finding: number, oncite: (finding: number) => void): HTMLElement {
  const button = Object.assign(document.createElement('button'), { className: 'citation', textContent: String(finding) })
  button.setAttribute('aria-label', `Show finding ${finding}`)
  button.addEventListener('click', () => oncite(finding))
  return button
}
