import { expect, test } from 'vitest'
import type { Waterfall } from '../bridge/types'
import { stepsOf } from './steps'

function steps(before: number, ...differences: number[]) {
  const part = (difference: number, label = 'x') => ({ label, before: 0, after: 0, difference })
  const after = differences.reduce((sum, difference) => sum + difference, before)
  const change = { from: 'May', to: 'June', total: { ...part(after - before), before, after } } as Waterfall
  return stepsOf(change, {
    by: 'region',
    parts: differences.slice(1).map((d) => part(d)),
    remainder: part(differences[0] ?? 0),
  })
}

test('the figures add up as they are shown', () => {
  expect(steps(10, 0.334, 0.333, 0.333).map(({ text }) => text)).toEqual(['10.00', '+0.33', '+0.34', '+0.33', '11.00'])
})

test('each bar begins where the last ended, also below zero', () => {
  const bars = steps(50, 0, -100, 25).map(({ kind, from, to }) => [kind, from, to])
  expect(bars).toEqual([
    ['total', 0.5, 1],
    ['fall', 0, 1],
    ['rise', 0, 0.25],
    ['total', 0.25, 0.5],
  ])
})
