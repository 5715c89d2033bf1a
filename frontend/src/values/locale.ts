const system = new Intl.NumberFormat()

/** The user's locale. A system with none set gets the C locale, which has no thousands separator: US English stands in. */
export const locale = system.format(1e6) === '1000000' ? 'en-US' : system.resolvedOptions().locale
