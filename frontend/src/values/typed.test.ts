import { expect, test } from 'vitest'
import { readAmount } from './typed'

test.each([
  ['10,000', '.', 10000],
  ['$1,200.50', '.', 1200.5],
  ['10.000', ',', 10000],
  ['−2,5 %', ',', -2.5],
  ['2,5', '.', undefined],
  ['ten', '.', undefined],
  ['', '.', undefined],
])('%s with the separator %s is %s', (typed, decimal, amount) => expect(readAmount(typed, decimal)).toBe(amount))
