import { expect, test } from 'vitest'
import type { Cell } from '../bridge/types'
import { integer, missing, real, text } from '../testing/fixtures'
import { exactText, formatCell } from './cells'
import { decimalsFor } from './numbers'

test.each<[string, Cell[], string[]]>([
  ['a 64-bit integer', [integer('9007199254740993')], ['9,007,199,254,740,993']],
  ['one among fractions', [integer('-9007199254740993'), real(0.25)], ['-9,007,199,254,740,993.00', '0.25']],
  ['float noise', [real(0.1 + 0.2), real('4.499999999999999')], ['0.3', '4.5']],
  ['money', [real('2328.600000000004'), integer(5)], ['2,328.60', '5.00']],
  ['cents on a large amount', [real('1234567890123.45')], ['1,234,567,890,123.45']],
  [
    'a decimal that no float holds',
    [real('12345678901234567.89'), real('1.00')],
    ['12,345,678,901,234,567.89', '1.00'],
  ],
  ['whole reals', [real('3.0'), real('-0.0')], ['3', '0']],
  ['long fractions', [real(10 / 3), real(7)], ['3.33', '7.00']],
  ['small ratios', [real(1 / 30), real(1 / 70)], ['0.0333', '0.0143']],
  ['a value too small for its column', [real(100 / 3), real(-0.00004), real(1e-12)], ['33.33', '-0.00004', '1E-12']],
  ['extremes', [real('Infinity'), real('NaN'), real('1e+300')], ['Infinity', 'NaN', '1E300']],
  ['other kinds', [missing, text('007'), { kind: 'blob', text: '5000000' }], ['empty', '007', 'File data, 5 MB']],
])('formats %s', (_name, cells, want) => {
  expect(cells.map((cell) => formatCell(cell, decimalsFor(cells)))).toEqual(want)
})

test('a label takes no separators', () => {
  expect(formatCell(integer(2024), null)).toBe('2024')
})

test('the tooltip has the unrounded value', () => {
  expect(exactText(real(0.1 + 0.2))).toBe('0.30000000000000004')
})
