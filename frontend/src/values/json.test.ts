import { expect, test } from 'vitest'
import { indentJson } from './json'

test('JSON is laid out with its digits and strings as they were', () => {
  expect(indentJson('{"a" : [9007199254740993,1.50],"b\\"":"x, {y}","c":{}}')).toBe(
    '{\n  "a": [\n    9007199254740993,\n    1.50\n  ],\n  "b\\"": "x, {y}",\n  "c": {}\n}',
  )
  expect(['12', '{broken', 'words'].map(indentJson)).toEqual([undefined, undefined, undefined])
})
