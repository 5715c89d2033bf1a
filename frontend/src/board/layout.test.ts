import { expect, test } from 'vitest'
import type { BoardItem, BoardLayout } from '../bridge/types'
import { freeName, moved, withFilter } from './layout'

const items = [...'abcd'].map((id): BoardItem => ({ id, kind: 'tile' }))

test.each([
  [2, 1, 'acbd'],
  [1, 2, 'acbd'],
  [3, 0, 'dabc'],
])('moving item %i to place %i gives %s', (from, to, order) => {
  expect(
    moved(items, from, to)
      .map(({ id }) => id)
      .join(''),
  ).toBe(order)
})

test('a new board takes a name that is free', () => {
  expect(freeName([{ name: 'board 3' }, { name: 'Sales' }] as BoardLayout[])).toBe('Board 4')
})

test('a column has one filter at most, and none without values', () => {
  const filters = [{ column: 'a.x', values: ['1'] }]
  expect(withFilter(filters, { column: 'a.x', values: ['2'] })).toEqual([{ column: 'a.x', values: ['2'] }])
  expect(withFilter(filters, { column: 'a.x', values: [] })).toEqual([])
})
