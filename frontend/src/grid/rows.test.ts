import { expect, test, vi } from 'vitest'
import type { Page } from '../bridge/types'
import { column, integer, real, result } from '../testing/fixtures'
import { ResultRows } from './rows.svelte'

const TOTAL = 3_000_000

function page(offset: number, limit: number, changes: Partial<Page> = {}): Page {
  const rows = Array.from({ length: limit }, (_, index) => [integer(offset + index)])
  return { rows, total: TOTAL, complete: true, notice: '', ...changes }
}

function setUp(preview = page(0, 100)) {
  const fetchPage = vi.fn((offset: number, limit: number) => Promise.resolve(page(offset, limit)))
  return { fetchPage, rows: new ResultRows({ ...result([column('N', 'measure')], []), preview }, fetchPage) }
}

test('pages that were scrolled past are not fetched', async () => {
  const { fetchPage, rows } = setUp()
  const fetching = rows.want(500, 520)
  void rows.want(9000, 9020)
  void rows.want(TOTAL - 20, TOTAL)
  await fetching

  expect(fetchPage.mock.calls.map(([offset]) => offset)).toEqual([500, TOTAL - 100])
  expect(rows.at(TOTAL - 1)).toEqual([integer(TOTAL - 1)])
})

test('distant rows are let go, and come back when wanted', async () => {
  const { rows } = setUp()
  for (let first = 0; first < 5000; first += 100) await rows.want(first, first + 20)
  expect(rows.at(0)).toBeUndefined()
  await rows.want(0, 20)
  expect(rows.at(0)).toEqual([integer(0)])
})

test('a growing result is followed to its end', async () => {
  const { fetchPage, rows } = setUp(page(0, 100, { total: 100, complete: false }))
  fetchPage.mockResolvedValueOnce(page(0, 1, { total: 500, complete: false }))
  fetchPage.mockResolvedValueOnce(page(0, 1, { total: 900, notice: 'Cut short.' }))
  await rows.want(0, 20)
  expect([rows.total, rows.complete, rows.notice]).toEqual([900, true, 'Cut short.'])
})

test('a failed page waits to be tried again', async () => {
  const { fetchPage, rows } = setUp()
  fetchPage.mockRejectedValueOnce({ kind: 'internal', message: 'Gone.' })
  await rows.want(200, 220)
  expect(rows.failure).toBe('Gone.')
  await rows.retry()
  expect(rows.at(200)).toEqual([integer(200)])
})

test('a column gains decimals when later rows need them', async () => {
  const { fetchPage, rows } = setUp()
  fetchPage.mockResolvedValueOnce(page(100, 0, { rows: [[real(2.25)]] }))
  await rows.want(100, 120)
  expect(rows.columns[0]?.decimals).toBe(2)
})
