import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type VirtualItem,
  type VirtualizerOptions,
} from '@tanstack/virtual-core'
import { untrack } from 'svelte'

type Options = Omit<
  VirtualizerOptions<HTMLElement, HTMLElement>,
  'observeElementRect' | 'observeElementOffset' | 'scrollToFn' | 'onChange'
>

/** TanStack Virtual as reactive state. Create it while a component initialises; it ends with the component. */
export class VirtualList {
  items = $state.raw<VirtualItem[]>([])
  size = $state(0)
  readonly #virtualizer: Virtualizer<HTMLElement, HTMLElement>

  constructor(options: () => Options) {
    const allOptions = () => ({
      ...options(),
      observeElementRect,
      observeElementOffset,
      scrollToFn: elementScroll,
      onChange: () => this.#read(),
    })
    this.#virtualizer = new Virtualizer(allOptions())

    $effect(() => this.#virtualizer._didMount())
    $effect(() => {
      this.#virtualizer.setOptions(allOptions())
      untrack(() => {
        this.#virtualizer._willUpdate()
        this.#read()
      })
    })
  }

  /** An attachment for items whose size varies. They need a `data-index`. */
  readonly measure = (element: HTMLElement): void => untrack(() => this.#virtualizer.measureElement(element))

  reveal(index: number): void {
    this.#virtualizer.scrollToIndex(index)
  }

  #read(): void {
    this.items = this.#virtualizer.getVirtualItems()
    this.size = this.#virtualizer.getTotalSize()
  }
}
