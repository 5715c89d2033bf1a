import { expect, test } from 'vitest'
import type { Chart, ResultColumn } from '../bridge/types'
import { pickChoices } from './picks'

const columnsOf = (...names: string[]) =>
  names.map((name) => ({ name, title: name, role: name.endsWith('s') ? 'measure' : 'text' }) as ResultColumn)
const drawing = (column: number, picks?: string[]) => ({ series: [{ column }], picks }) as Chart
const offered = (columns: ResultColumn[], chart: Chart) =>
  Object.fromEntries(pickChoices(columns, chart).map(({ name, picks }) => [name, picks.join()]))

test('one group and one measure leave nothing to choose', () => {
  expect(offered(columnsOf('month', 'sales'), drawing(1))).toEqual({})
})

test('another measure can be shown or added', () => {
  expect(offered(columnsOf('month', 'sales', 'orders'), drawing(1))).toEqual({
    'Show orders': 'orders',
    'Add orders': 'sales,orders',
  })
})

test('choosing a measure keeps the groups that were chosen', () => {
  const choices = offered(columnsOf('month', 'town', 'sales', 'orders'), drawing(2, ['town', 'sales']))
  expect(choices).toMatchObject({ 'Show orders': 'town,orders', 'By month, split by town': 'month,town,sales' })
})
