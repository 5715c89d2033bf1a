import { textsIn } from './markdown'

/** Replaces each number in [2] or [3, 4] with a link to that finding. */
export function linkCitations(root: HTMLElement, link: (finding: number) => Node): void {
  for (const text of textsIn(root)) {
    const pieces = text.data.split(/\[(\d+(?:,\s*\d+)*)\]/)
    text.replaceWith(
      ...pieces.flatMap((piece, index): (string | Node)[] =>
        index % 2 === 0 ? [piece] : piece.split(',').map(Number).map(link),
      ),
    )
  }
}

export function citationButton(finding: number, oncite: (finding: number) => void): HTMLElement {
  const button = Object.assign(document.createElement('button'), {
    className: 'citation',
    textContent: String(finding),
  })
  button.setAttribute('aria-label', `Show finding ${finding}`)
  button.addEventListener('click', () => oncite(finding))
  return button
}
