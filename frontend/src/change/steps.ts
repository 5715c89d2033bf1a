import type { Split, Waterfall } from '../bridge/types'
import { locale } from '../values/locale'

/** A bar of a waterfall. `from` and `to` are shares of the width. */
export interface Step {
  label: string
  text: string
  kind: 'total' | 'rise' | 'fall'
  from: number
  to: number
}

/**
 * Lays a split out from the earlier total to the later one. The differences are rounded so that they add up as they
 * are shown: each takes up what those before it lost.
 */
export function stepsOf({ from, to, total, fraction }: Waterfall, split?: Split): Step[] {
  const parts = [...(split?.parts ?? [])]
  if (split?.remainder.difference) parts.push({ ...split.remainder, label: 'All others' })
  const levels = [total.before]
  for (const { difference } of parts) levels.push((levels.at(-1) ?? 0) + difference)

  const size = Math.max(...levels.map(Math.abs), Math.abs(total.after))
  const isWhole = [...levels, total.after].every((level) => Math.abs(level - Math.round(level)) < 1e-6)
  const decimals = fraction || size < 1 ? 4 : isWhole ? 0 : 2
  const round = (value: number) => Number(value.toFixed(decimals))
  const digits = fraction ? 2 : decimals
  const style = { style: fraction ? 'percent' : 'decimal', minimumFractionDigits: digits } as const
  const plain = new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: digits })
  const signed = new Intl.NumberFormat(locale, { ...style, maximumFractionDigits: digits, signDisplay: 'exceptZero' })

  const [low, high] = [Math.min(0, total.after, ...levels), Math.max(0, total.after, ...levels)]
  const bar = (a: number, b: number) => {
    const share = (value: number) => (value - low) / (high - low || 1)
    return { from: share(Math.min(a, b)), to: share(Math.max(a, b)) }
  }
  const totalOf = (label: string, value: number): Step => ({
    label,
    text: plain.format(round(value)),
    kind: 'total',
    ...bar(0, value),
  })
  const moves = parts.map(({ label, difference }, index): Step => {
    const [before = 0, after = 0] = [levels[index], index === parts.length - 1 ? total.after : levels[index + 1]]
    const text = signed.format(round(after) - round(before))
    return { label, text, kind: difference < 0 ? 'fall' : 'rise', ...bar(before, after) }
  })
  return [totalOf(from, total.before), ...moves, totalOf(to, total.after)]
}
