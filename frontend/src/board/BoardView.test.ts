import { render, screen, waitFor } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test } from 'vitest'
import type { Dates, Tile } from '../bridge/types'
import { contextWith, fakeBackend } from '../testing/backend'
import { answer } from '../testing/fixtures'
import { Boards } from './boards.svelte'
import BoardView from './BoardView.svelte'

function tile(text: string, dates?: Dates): Tile {
  const pinned = { title: 'Takings', sentence: '', digest: '', doubts: [], kind: 'none' as const }
  const ran = { ran_at: 0, period: '', changes: [], compared_with: 0, failure: '' }
  return { run: 'tile', answer: answer({ text }), pin: { ...pinned, ...ran, dates } }
}

async function show(dates?: Dates) {
  const backend = fakeBackend()
  backend.board.mockResolvedValue([tile('In January.', dates)])
  const items = [{ id: 'tile', kind: 'tile' as const }]
  backend.boards.mockResolvedValue([
    { id: 'b', name: 'Board', period: '', filters: [], items, queries: [], folder: '' },
  ])
  render(BoardView, { props: { boards: new Boards('shop', backend) }, context: contextWith(backend) })
  await screen.findByText('In January.')
  return backend
}

const choice = () => screen.getByRole<HTMLSelectElement>('combobox', { name: 'How the dates move' })

test('a tile with no written dates offers no choice', async () => {
  await show()
  expect(screen.queryByRole('combobox', { name: 'How the dates move' })).toBeNull()
})

test('a guess is shown as one, and a correction is stored and refreshes the tile', async () => {
  const backend = await show({ moves: 'never', said_by: 'model' })
  screen.getByText('A guess from your question.')
  backend.refresh.mockResolvedValue(tile('In February.', { moves: 'month', said_by: 'user' }))
  await userEvent.selectOptions(choice(), 'Dates move each month')
  await screen.findByText('In February.')
  expect(backend.moveDates.mock.calls).toEqual([['tile', 'month']])
  expect(screen.queryByText(/guess/)).toBeNull()
})

test('a choice that could not be stored is taken back', async () => {
  const backend = await show({ moves: 'never', said_by: 'nobody' })
  backend.moveDates.mockRejectedValue({ kind: 'internal', message: 'The disk is full.' })
  await userEvent.selectOptions(choice(), 'Dates move each year')
  await screen.findByText('The disk is full.')
  await waitFor(() => expect(choice().value).toBe('never'))
  screen.getByText(/keeps the dates that it was pinned with/)
  expect(backend.refresh).not.toHaveBeenCalled()
})
