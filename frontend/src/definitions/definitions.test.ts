import { expect, test, vi } from 'vitest'
import type { DefinitionUse, ReviewFinding } from '../bridge/types'
import { fakeBackend } from '../testing/backend'
import { definitions } from '../testing/fixtures'
import { DatabaseDefinitions } from './definitions.svelte'
import { Review } from './review.svelte'

const use = (kind: DefinitionUse['kind'], name: string, digest: string): DefinitionUse => ({ kind, name, digest })

function finding(id: string, weight: number): ReviewFinding {
  const about = { kind: 'cents', table: '', column: '', title: id, evidence: '', effect: '' }
  return { ...about, id, weight, sampled: false, choices: [] }
}

test('only a use whose definition has changed, come or gone is outdated', () => {
  const defined = new DatabaseDefinitions('shop', fakeBackend(), vi.fn())
  const same = [use('metric', 'revenue', 'a'), use('table', 'plain', '')]
  const changed = [use('metric', 'revenue', 'old'), use('metric', 'gone', 'b'), use('table', 'orders', '')]
  expect(defined.outdated(changed)).toEqual([])
  defined.current = definitions({ uses: [use('metric', 'revenue', 'a'), use('table', 'orders', 'c')] })
  expect(defined.outdated([...same, ...changed])).toEqual(changed)
})

test('cards are ranked, and keep their places when the data is looked over again', async () => {
  const backend = fakeBackend()
  const review = new Review(new DatabaseDefinitions('shop', backend, vi.fn()), backend)
  const shown = () => review.open(review.looking).map(({ id }) => id)
  backend.review.mockResolvedValue([finding('light', 1), finding('heavy', 3), finding('settled', 2)])
  await review.look()
  expect(shown()).toEqual(['heavy', 'settled', 'light'])

  backend.review.mockResolvedValue([finding('new', 9), finding('light', 5), finding('heavy', 1)])
  await review.look()
  expect(shown()).toEqual(['heavy', 'light', 'new'])

  backend.review.mockResolvedValue([finding('light', 5), finding('heavy', 1), finding('settled', 0)])
  await review.look()
  expect(shown()).toEqual(['heavy', 'settled', 'light'])
})
