import { vi } from 'vitest'

// jsdom lays nothing out: every element is given one roomy size, and never scrolls or resizes.
Object.defineProperties(HTMLElement.prototype, {
  offsetWidth: { value: 800 },
  clientWidth: { value: 800 },
  clientHeight: { value: 300 },
  offsetHeight: {
    get(this: HTMLElement) {
      return this.tagName === 'LI' ? 30 : 300
    },
  },
  scrollTo: { value: vi.fn() },
  scrollIntoView: { value: vi.fn() },
})

vi.stubGlobal(
  'ResizeObserver',
  class {
    observe = vi.fn()
    unobserve = vi.fn()
    disconnect = vi.fn()
  },
)
