import { render, screen } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import { Boards } from '../board/boards.svelte'
import type { Answer } from '../bridge/types'
import { Conversation } from '../conversation/conversation.svelte'
import { Runs } from '../conversation/runs'
import { Turn } from '../conversation/turn.svelte'
import { contextWith, fakeBackend } from '../testing/backend'
import { answer, chart, column, integer, missing, real, result, text } from '../testing/fixtures'
import AnswerView from './AnswerView.svelte'

const figure = chart('figure', [], [integer(1500)])

function show(changes: Partial<Answer>) {
  const backend = fakeBackend()
  const onremedy = vi.fn()
  const onchoose = vi.fn()
  const turn = new Turn({ run: 'run', database: 'shop', conversation: 'first', question: 'How many?' })
  turn.apply({ run: 'run', parent: '', sequence: 0, type: 'end', answer: answer(changes) })
  const conversation = new Conversation(new Boards('shop', backend), backend, new Runs(backend))
  render(AnswerView, { props: { turn, conversation, onremedy, onchoose }, context: contextWith(backend) })
  return { backend, onremedy, onchoose }
}

const texts = (role: string) => screen.getAllByRole(role).map((element) => element.textContent.trim())

test('a figure is not repeated in a grid', async () => {
  show({ chart: figure, result: result([column('Orders', 'measure')], [[integer(1500)]]) })
  await vi.dynamicImportSettled()
  expect(texts('definition')).toEqual(['1,500'])
  expect(screen.queryByRole('grid')).toBeNull()
})

test('a figure keeps its grid when that says more', async () => {
  const columns = [column('Country', 'text'), column('Orders', 'measure')]
  show({ chart: figure, result: result(columns, [[text('Peru'), integer(1500)]]) })
  await vi.dynamicImportSettled()
  expect(texts('gridcell')).toEqual(['Peru', '1,500'])
})

test('the grid shows columns of the same name, each by its role', async () => {
  const rows = [
    [integer(2024), real(2024.25)],
    [missing, integer(3)],
  ]
  show({ result: result([column('A', 'label'), column('A', 'measure')], rows) })
  await vi.dynamicImportSettled()
  expect(texts('columnheader')).toEqual(['A', 'A'])
  expect(texts('gridcell')).toEqual(['2024', '2,024.25', 'empty', '3.00'])
})

test('an answer that nothing matched has no empty grid', async () => {
  show({ text: 'Nothing matched.', result: result([column('Name', 'text')], []) })
  await vi.dynamicImportSettled()
  expect(screen.queryByText('Nothing matched.')).not.toBeNull()
  expect(screen.queryByRole('grid')).toBeNull()
})

test('a failure offers its next step, and marks what was found as unfinished', async () => {
  const { onremedy } = show({
    status: 'failed',
    problem: { kind: 'wrong_key', message: 'The key was refused.' },
    result: result([column('Name', 'text')], [[text('Ann')]]),
  })
  await userEvent.click(screen.getByRole('button', { name: 'Open settings' }))
  expect(onremedy).toHaveBeenCalledWith('settings')
  expect(screen.queryByText(/Found so far/)).not.toBeNull()
})

test('the query can be copied', async () => {
  const { backend } = show({ sql: 'SELECT 1' })
  await userEvent.click(screen.getByText('How this was worked out'))
  await userEvent.click(await screen.findByRole('button', { name: 'Copy' }))
  expect(backend.copyText).toHaveBeenCalledWith('SELECT 1')
})

test('pointing at a figure lights its cell, and not a longer number before it', async () => {
  const columns = [column('Country', 'text'), column('Orders', 'measure')]
  const rows = [
    [text('Peru'), integer(141)],
    [text('Chile'), integer(41)],
  ]
  show({
    text: 'Route B141 aside, Chile has 41.',
    figures: [{ text: '41', source: 'cell', cells: [{ row: 1, column: 1 }] }],
    result: result(columns, rows),
  })
  await vi.dynamicImportSettled()
  const marked = screen.getByTitle('Taken from the result')
  const lit = () => [...document.querySelectorAll('.lit')].map((cell) => cell.textContent.trim())
  expect(marked.previousSibling?.textContent).toBe('Route B141 aside, Chile has ')
  await userEvent.hover(marked)
  expect(lit()).toEqual(['41'])
  await userEvent.unhover(marked)
  expect(lit()).toEqual([])
})

test('a reading is chosen with a button', async () => {
  const { onchoose } = show({
    status: 'needs_clarification',
    text: 'Best by what?',
    choices: ['By amount', 'By orders'],
  })
  await userEvent.click(screen.getByRole('button', { name: 'By orders' }))
  expect(onchoose).toHaveBeenCalledWith('By orders')
})

test.each([
  ['How many orders in Peru?', ['Taken to mean: How many orders in Peru?']],
  ['How many?', []],
  [undefined, []],
])('says what the question was taken to mean only if that differs: %s', (standalone, lines) => {
  show({ text: 'Three.', standalone })
  expect(screen.queryAllByText(/Taken to mean/).map((line) => line.textContent)).toEqual(lines)
})

test('a failure inside the app offers to save a report', async () => {
  const { backend } = show({ status: 'failed', problem: { kind: 'internal', message: 'Something went wrong.' } })
  await userEvent.click(screen.getByRole('button', { name: 'Save a report of this problem' }))
  expect(backend.saveProblemReport).toHaveBeenCalledOnce()
})

test('a failure outside the app does not', () => {
  show({ status: 'failed', problem: { kind: 'wrong_key', message: 'The key was refused.' } })
  expect(screen.queryByRole('button', { name: /report/ })).toBeNull()
})
