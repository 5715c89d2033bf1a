import type { Attachment } from 'svelte/attachments'
import { on } from 'svelte/events'

/**
 * Keeps an element's height while a mouse button is down. A press takes the focus from a field, which may change
 * the text around it. If that moved the button under the pointer, the click would be lost.
 */
export const holdStill: Attachment<HTMLElement> = (element) => {
  const hold = () => (element.style.height = `${element.getBoundingClientRect().height}px`)
  // The release is not reported if it happens in a native menu, so the next move lets go too.
  const letGo = ({ buttons }: MouseEvent) => buttons === 0 && element.style.removeProperty('height')
  const listeners = [
    on(window, 'mousedown', hold, { capture: true }),
    on(window, 'mouseup', letGo, { capture: true }),
    on(window, 'mousemove', letGo, { capture: true }),
  ]
  return () => listeners.forEach((remove) => remove())
}
