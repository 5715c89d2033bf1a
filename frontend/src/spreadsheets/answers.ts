import type { Question, Reading } from '../bridge/types'
import { locale } from '../values/locale'

const dayAndMonth = new Intl.DateTimeFormat(locale, { day: 'numeric', month: 'long', timeZone: 'UTC' })

/** A question's two answers, each worded as what the example would then mean. */
export function answersTo({ about, example }: Question): { reading: Reading; name: string }[] {
  const [first = '', second = ''] = example.text.match(/\d+/g) ?? []
  if (about === 'date_order') {
    const date = (day: string, month: string) => dayAndMonth.format(Date.UTC(2000, Number(month) - 1, Number(day)))
    return [
      { reading: 'dmy', name: `${date(first, second)} (day first)` },
      { reading: 'mdy', name: `${date(second, first)} (month first)` },
    ]
  }
  const hasPoint = example.text.includes('.')
  return [
    { reading: hasPoint ? 'comma' : 'point', name: `${first}${second}, a whole number` },
    { reading: hasPoint ? 'point' : 'comma', name: `Between ${first} and ${Number(first) + 1}` },
  ]
}
