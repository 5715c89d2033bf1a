import { expect, test } from 'vitest'
import type { Chart } from '../bridge/types'
import { chart, integer, missing, real } from '../testing/fixtures'
import { timeFormatter } from './axes'
import { chartOption } from './option'
import { readPalette } from './palette'
import { titleOf } from './shape'
import { tooltipFor } from './tooltip'

const palette = readPalette(document.body, false)

function bars(labels: string[], values = labels.map(() => integer(5))): Chart {
  return chart('bar', labels, values)
}

test("labels keep the query's order, over a zero baseline", () => {
  const months = ['Jan', 'Feb', 'Mar', 'Apr']
  expect(chartOption(bars(months), palette)).toMatchObject({ xAxis: { data: months }, yAxis: { scale: false } })
  expect(titleOf(bars(months))).toBe('Sales by month')
})

test('bars on their side have the first on top, and upright ones slant long labels', () => {
  expect(chartOption({ ...bars(['a', 'b']), kind: 'horizontal' }, palette)).toMatchObject({ yAxis: { inverse: true } })
  const labelled = (count: number, width: number) =>
    chartOption(bars(Array.from({ length: count }, (_, index) => `Product ${index}`)), palette, [], width)
  expect(labelled(4, 780)).toMatchObject({ xAxis: { axisLabel: { rotate: 0, interval: 0 } } })
  expect(labelled(24, 780)).toMatchObject({ xAxis: { axisLabel: { rotate: 45, interval: 0 } } })
  expect(labelled(24, 440)).toMatchObject({ xAxis: { axisLabel: { rotate: 90, interval: 0 } } })
  expect(labelled(60, 440)).toMatchObject({ xAxis: { axisLabel: { interval: 'auto' } } })
})

test('missing and infinite values are gaps in a line', () => {
  const line: Chart = {
    ...chart('line', [...'abc'], [real(1.5), missing, real('Infinity')]),
    times: [1, 2, 3],
    grain: 'day',
  }
  expect(chartOption(line, palette).series).toMatchObject([
    {
      data: [
        [1, 1.5],
        [2, null],
        [3, null],
      ],
    },
  ])
})

test('a date keeps its day in Denver', () => {
  const time = Date.UTC(2022, 7, 5)
  expect(new Date(time).getDate()).toBe(4)
  expect(timeFormatter('day')(time)).toBe('Aug 5, 2022')
})

test('a tooltip shows markup as text, and every digit', () => {
  const tooltip = tooltipFor(bars(['<img src=x>'], [integer('9007199254740993')]), 0, palette.series)
  expect(tooltip.textContent).toBe('<img src=x>Sales9,007,199,254,740,993')
})
