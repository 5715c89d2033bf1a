export const ROW_HEIGHT = 32
export const VISIBLE_ROWS = 10

const SPARE_ROWS = 6
/** This limit is well under the height at which web views cut an element off or place its children coarsely. */
const TALLEST_BODY = 8_000_000

/**
 * Which rows are in view, and where they go. When the rows would be too tall for an element, the scroll bar
 * moves through them in proportion, and the wheel and keys go through `moveBy` and `reveal` so as to skip none.
 */
export class RowScroll {
  /** Pixels of rows above the view. */
  #offset = $state(0)
  #scrollTop = $state(0)
  readonly #total: () => number
  readonly #visible: () => number

  constructor(total: () => number, visible = () => VISIBLE_ROWS) {
    this.#total = total
    this.#visible = visible
  }

  get #height(): number {
    return this.#visible() * ROW_HEIGHT
  }

  get bodyHeight(): number {
    return Math.min(this.#total() * ROW_HEIGHT, TALLEST_BODY)
  }

  get compressed(): boolean {
    return this.#total() * ROW_HEIGHT > TALLEST_BODY
  }

  get first(): number {
    return Math.max(0, Math.floor(this.#offset / ROW_HEIGHT) - SPARE_ROWS)
  }

  get end(): number {
    return Math.min(this.#total(), Math.ceil(this.#offset / ROW_HEIGHT) + this.#visible() + SPARE_ROWS)
  }

  topOf(row: number): number {
    return Math.round(row * ROW_HEIGHT - this.#offset + this.#scrollTop)
  }

  /** Follows the scroll bar. It ignores the scroll event that its own move causes, which would round the position. */
  follow(scrollTop: number): void {
    if (this.compressed && Math.abs(scrollTop - this.#scrollTop) < 1) return
    this.#scrollTop = scrollTop
    this.#offset = this.#clamp(scrollTop * this.#scale)
  }

  /** Returns the `scrollTop` for the element to take. */
  moveBy(pixels: number): number {
    return this.#moveTo(this.#offset + pixels)
  }

  /** Returns the `scrollTop` for the element to take. */
  reveal(row: number): number {
    const top = row * ROW_HEIGHT
    return this.#moveTo(Math.min(top, Math.max(this.#offset, top + ROW_HEIGHT - this.#height)))
  }

  #moveTo(offset: number): number {
    this.#offset = this.#clamp(offset)
    this.#scrollTop = Math.round(this.#offset / this.#scale)
    return this.#scrollTop
  }

  #clamp(offset: number): number {
    return Math.max(0, Math.min(offset, this.#total() * ROW_HEIGHT - this.#height))
  }

  get #scale(): number {
    return this.compressed ? (this.#total() * ROW_HEIGHT - this.#height) / (TALLEST_BODY - this.#height) : 1
  }
}
