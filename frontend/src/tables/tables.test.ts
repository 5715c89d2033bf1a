import { render, screen } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import { table } from '../testing/fixtures'
import { plainType } from './describe'
import { RowCounts } from './rowCounts.svelte'
import TableList from './TableList.svelte'

test.each([
  ['NVARCHAR(40)', 'Text'],
  ['bigint', 'Whole number'],
  ['NUMERIC(10,2)', 'Number'],
  ['DATETIME', 'Date and time'],
  ['POINT', 'Map shape'],
  ['', ''],
])('the type %j reads %j', (declared, want) => {
  expect(plainType(declared)).toBe(want)
})

test('tables are counted one at a time, skipping those no longer wanted', async () => {
  const count = vi.fn((name: string) => (name === 'c' ? Promise.reject(new Error('slow')) : Promise.resolve(7)))
  const counts = new RowCounts(count)
  const counting = counts.want(['a', 'b'])
  void counts.want(['c', 'd'])
  expect(count).toHaveBeenCalledTimes(1)

  await counting
  expect(['a', 'b', 'c', 'd'].map((name) => counts.of(name))).toEqual([7, undefined, null, 7])
})

test('of a thousand tables only those in view are drawn and counted, and any can be found', async () => {
  const count = vi.fn(() => Promise.resolve(7))
  const tables = Array.from({ length: 1000 }, (_, index) => table(`t${index}`))
  render(TableList, { tables, rowCounts: new RowCounts(count) })
  expect(screen.getAllByRole('listitem').length).toBeLessThan(30)

  await userEvent.type(screen.getByRole('textbox'), 'T999')
  expect(screen.getByRole('listitem').textContent).toMatch(/t999\s+7/)
  expect(count.mock.calls.length).toBeLessThan(100)
})

test('an unreadable table says why, and is not counted', async () => {
  const count = vi.fn(() => Promise.resolve(7))
  render(TableList, { tables: [table('maps', { error: 'It needs an add-on.' })], rowCounts: new RowCounts(count) })
  await userEvent.click(screen.getByRole('button', { name: /Can’t be read/ }))
  expect(screen.queryByText('It needs an add-on.')).not.toBeNull()
  expect(count).not.toHaveBeenCalled()
})
