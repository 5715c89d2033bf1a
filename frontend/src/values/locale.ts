const system = new Intl.NumberFormat()

/**
 * The user's locale. A system with none set has the C locale, which has no thousands separator,
 * so US English is used in its place.
 */
export const locale = system.format(1e6) === '1000000' ? 'en-US' : system.resolvedOptions().locale

export const decimal =
  new Intl.NumberFormat(locale).formatToParts(1.5).find(({ type }) => type === 'decimal')?.value ?? '.'

/** Whether the user reads 01/02/2024 as a day in January. */
export const monthFirst = new Intl.DateTimeFormat(locale).formatToParts(0)[0]?.type === 'month'
