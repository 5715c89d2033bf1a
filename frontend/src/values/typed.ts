/** Reads a number as people type it, with the given decimal separator. Other separators must set off thousands. */
export function readAmount(typed: string, decimal: string): number | undefined {
  const [whole = '', fraction = '0', ...more] = typed
    .replace(/[\p{Sc}%]/gu, '')
    .replace('−', '-')
    .trim()
    .split(decimal)
  const isWhole = /^-?(?:\d+|\d{1,3}(?:[.,'’\s]\d{3})+)$/.test(whole)
  if (!isWhole || !/^\d+$/.test(fraction) || more.length > 0) return undefined
  return Number(`${whole.replace(/[^\d-]/g, '')}.${fraction}`)
}
