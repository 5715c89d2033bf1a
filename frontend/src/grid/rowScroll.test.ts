import { expect, test } from 'vitest'
import { ROW_HEIGHT, RowScroll, VISIBLE_ROWS } from './rowScroll.svelte'

test.each([50, 20_000_000])('the end of the scroll bar shows the last of %i rows', (total) => {
  const scroll = new RowScroll(() => total)
  scroll.follow(scroll.bodyHeight - VISIBLE_ROWS * ROW_HEIGHT)

  expect(scroll.bodyHeight).toBeLessThan(2 ** 24)
  expect(scroll.end).toBe(total)
  expect(scroll.topOf(total - 1)).toBe(scroll.bodyHeight - ROW_HEIGHT)
})

test('among millions of rows the wheel still moves one at a time', () => {
  const scroll = new RowScroll(() => 20_000_000)
  scroll.follow(4_000_000)
  const before = scroll.first
  scroll.follow(scroll.moveBy(ROW_HEIGHT))
  expect(scroll.first).toBe(before + 1)
})

test('revealing a row moves no further than needed', () => {
  const scroll = new RowScroll(() => 100)
  expect([scroll.reveal(3), scroll.reveal(VISIBLE_ROWS), scroll.reveal(0)]).toEqual([0, ROW_HEIGHT, 0])
})
