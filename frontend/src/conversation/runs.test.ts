import { expect, test } from 'vitest'
import { fakeBackend } from '../testing/backend'
import { Runs } from './runs'

test('a rejoined run hears each event once, whichever way it came', async () => {
  const ofRun = { run: 'r', parent: '', type: 'text', chart: null } as const
  const word = (sequence: number) => ({ ...ofRun, sequence, text: String(sequence) })
  const request = { run: 'r', database: 'shop', conversation: 'c', question: 'How many?' }
  const backend = fakeBackend()
  const runs = new Runs(backend)
  backend.rejoin.mockResolvedValue({
    databases: [],
    runs: [{ request, is_goal: false, asked_at: 0, events: [word(0), word(1)] }],
  })

  const rejoining = runs.rejoin()
  for (const sequence of [1, 2]) runs.deliver(word(sequence))
  const { turns } = await rejoining
  for (const sequence of [1, 3]) runs.deliver(word(sequence))
  expect(turns.map(({ draft }) => draft)).toEqual(['0123'])
})
