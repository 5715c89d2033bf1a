import { expect, test } from 'vitest'
import { toProblem } from './problem'

const problem = { kind: 'wrong_key', message: 'The key was refused.' }

test.each([problem, JSON.stringify(problem), new Error(JSON.stringify(problem))])('reads %s', (failure) => {
  expect(toProblem(failure)).toEqual(problem)
})

test.each([new Error('boom'), 'null', undefined])('calls %s an internal problem', (failure) => {
  expect(toProblem(failure).kind).toBe('internal')
})
