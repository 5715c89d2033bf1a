import type { Cell } from '../bridge/types'
import { locale } from './locale'

const MOST_EXACT_DECIMALS = 4
const LARGEST_FLOAT_WITH_CENTS = 1e13
const SMALLEST_PLAIN = 1e-6
const LARGEST_PLAIN = 1e21

const scientific = new Intl.NumberFormat(locale, { notation: 'scientific', maximumSignificantDigits: 4 })
const twoDigits = new Intl.NumberFormat(locale, { maximumSignificantDigits: 2 })
const percent = new Intl.NumberFormat(locale, { style: 'percent', minimumFractionDigits: 1 })
const fixedFormats: Intl.NumberFormat[] = []

export function isNumber(cell: Cell): boolean {
  return cell.kind === 'integer' || cell.kind === 'real'
}

/** The decimals that suit a column: all of them where its values are short, such as prices, else a rounded few. */
export function decimalsFor(cells: Cell[]): number {
  let largest = 0
  let exact = 0
  for (const cell of cells) {
    const size = Math.abs(Number(cell.text))
    if (!isNumber(cell) || !Number.isFinite(size)) continue
    largest = Math.max(largest, size)
    if (cell.kind === 'real') exact = Math.max(exact, exactDecimals(size, cell.text))
  }
  // A large amount with one decimal is most often money that happens to end in a zero.
  if (exact === 1 && largest >= 100) return 2
  // Beside thousands, further decimals are most often left by a discount or a rate.
  if (exact <= MOST_EXACT_DECIMALS) return largest >= 1000 ? Math.min(exact, 2) : exact
  return largest >= 1 ? 2 : Math.min(6, 2 - Math.floor(Math.log10(largest)))
}

/** The decimals that a value has once floating-point noise is set aside; Infinity for a long fraction. */
function exactDecimals(size: number, digits: string): number {
  if (size > LARGEST_FLOAT_WITH_CENTS) return /\.(\d*?)0*$/.exec(digits)?.[1]?.length ?? 0
  const noise = Math.min(size * 1e-11, 1e-5)
  for (let decimals = 0; decimals <= MOST_EXACT_DECIMALS; decimals++) {
    if (Math.abs(size - Number(size.toFixed(decimals))) <= noise) return decimals
  }
  return Infinity
}

/** Formats a number for the user's locale. Integers keep every digit, and only zero is shown as zero. */
export function formatNumber(cell: Cell, decimals: number): string {
  if (cell.kind === 'integer') return fixed(decimals).format(BigInt(cell.text))

  const value = Number(cell.text)
  const size = Math.abs(value)
  if (!Number.isFinite(value)) return cell.text
  if (size === 0) return fixed(decimals).format(0)
  if (size < SMALLEST_PLAIN || size >= LARGEST_PLAIN) return scientific.format(value)
  if (size < 10 ** -decimals) return twoDigits.format(value)
  return fixed(decimals).format(cell.text as Intl.StringNumericLiteral)
}

/** Formats a number in which 1 is 100%. */
export function formatFraction(cell: Cell): string {
  return percent.format(Number(cell.text))
}

function fixed(decimals: number): Intl.NumberFormat {
  return (fixedFormats[decimals] ??= new Intl.NumberFormat(locale, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  }))
}
