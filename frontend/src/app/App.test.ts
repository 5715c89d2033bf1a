import { act, fireEvent, render, screen } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test } from 'vitest'
import { backendContext } from '../bridge/context'
import type { RunEvent } from '../bridge/types'
import { fakeBackend } from '../testing/backend'
import { answer, settings } from '../testing/fixtures'
import App from './App.svelte'
// The parts that load later are compiled now, and not while a test waits for them.
import '../grid/Grid.svelte'
import '../settings/SettingsDialog.svelte'
import './Screens.svelte'

type Payload<Event> = Event extends unknown ? Omit<Event, 'run' | 'parent' | 'sequence'> : never

async function openShop(backend = fakeBackend()) {
  backend.launchFiles.mockResolvedValue(['shop.db'])
  render(App, { context: backendContext(backend) })
  const composer = await screen.findByRole<HTMLTextAreaElement>('textbox', { name: 'Your question' })
  const lastRun = () => backend.ask.mock.lastCall?.[0].run ?? ''
  const emit = (event: Payload<RunEvent>) =>
    act(() => backend.onRunEvent.mock.calls[0]?.[0]({ run: lastRun(), parent: '', sequence: 0, ...event }))
  return { backend, composer, lastRun, emit }
}

const click = (name: string | RegExp) => userEvent.click(screen.getByRole('button', { name }))
const shownAnswer = () => screen.getByRole('article').textContent

test('Enter sends; Shift+Enter and the Enter of an input method do not', async () => {
  const { backend, composer } = await openShop()
  await userEvent.type(composer, 'one{Shift>}{Enter}{/Shift}two')
  await fireEvent.keyDown(composer, { key: 'Enter', isComposing: true })
  await fireEvent.keyDown(composer, { key: 'Enter', keyCode: 229 })
  expect(backend.ask).not.toHaveBeenCalled()

  await userEvent.keyboard('{Enter}next{Enter}')
  expect(backend.ask.mock.calls.map(([request]) => request.question)).toEqual(['one\ntwo'])
  expect(composer.value).toBe('next')
})

test('a draft streams in, can be withdrawn, and gives way to the answer', async () => {
  const { emit } = await openShop()
  await click('How many orders?')
  await emit({ type: 'text', text: 'Let me ' })
  await emit({ type: 'text', text: 'look.' })
  expect(shownAnswer()).toContain('Let me look.')

  await emit({ type: 'discard' })
  await emit({ type: 'text', text: 'About 9.' })
  expect(shownAnswer()).not.toContain('Let me')

  await emit({ type: 'end', answer: answer({ text: 'Exactly 10.' }) })
  expect(shownAnswer()).toContain('Exactly 10.')
  expect(shownAnswer()).not.toContain('About 9.')
})

test('a run goes on while another conversation is shown', async () => {
  const { backend, emit } = await openShop()
  await click('How many orders?')
  await click('New conversation')
  await emit({ type: 'end', answer: answer({ text: 'Ten.' }) })
  expect(screen.queryByRole('article')).toBeNull()

  await userEvent.click(screen.getByTitle('How many orders?'))
  expect(shownAnswer()).toContain('Ten.')
  expect(backend.stop).not.toHaveBeenCalled()
})

test('Escape closes the settings first, and then stops the run', async () => {
  const { backend, lastRun } = await openShop()
  await click('How many orders?')
  await click(/^Settings/)
  await userEvent.keyboard('{Escape}')
  expect(backend.stop).not.toHaveBeenCalled()

  await expect.poll(() => screen.queryByRole('dialog'), { timeout: 10_000 }).toBeNull()
  await userEvent.keyboard('{Escape}')
  expect(backend.stop).toHaveBeenCalledWith(lastRun())
})

test('a question that could not be asked can be edited', async () => {
  const { backend, composer } = await openShop()
  backend.ask.mockRejectedValue({ kind: 'bad_input', message: 'Too long.' })
  await userEvent.type(composer, 'Everything{Enter}')
  await click('Edit the question')
  expect(composer.value).toBe('Everything')
})

test('with no model, the user is invited to choose one', async () => {
  const backend = fakeBackend()
  backend.settings.mockResolvedValue(settings({ ready: false }))
  await openShop(backend)
  await click('Paste a key')
  expect(screen.queryByRole('dialog', { name: 'Settings' })).not.toBeNull()
})

test('closing the last database returns to the start', async () => {
  const { backend } = await openShop()
  await fireEvent.keyDown(screen.getByRole('button', { name: /shop\.db/ }), { key: 'Enter' })
  await fireEvent.click(await screen.findByText(/Close this database/))
  expect(backend.closeDatabase).toHaveBeenCalledWith('shop.db')
  expect(screen.queryByRole('button', { name: 'Open a file' })).not.toBeNull()
})

test('a question that waits for a model can be stopped, and is then never sent', async () => {
  const backend = fakeBackend()
  backend.settings.mockResolvedValue(settings({ ready: false }))
  await openShop(backend)
  await click('How many orders?')
  await click('Stop')
  await click(/^Settings/)
  await click('Save')
  expect(backend.saveSettings).toHaveBeenCalled()
  expect(backend.ask).not.toHaveBeenCalled()
})

test('Wrong on an earlier answer names that answer, also when it is tried again', async () => {
  const { backend, composer, lastRun, emit } = await openShop()
  await click('How many orders?')
  const wrong = lastRun()
  await emit({ type: 'end', answer: answer({ text: 'Ten.', sql: 'SELECT 10' }) })
  await userEvent.type(composer, 'Who bought most?{Enter}')
  await emit({ type: 'end', answer: answer({ text: 'Ann.' }) })
  backend.ask.mockRejectedValueOnce({ kind: 'unreachable', message: 'No answer.' })
  await click('Wrong')
  await userEvent.keyboard('only paid ones{Enter}')
  await userEvent.click(await screen.findByRole('button', { name: 'Try again' }))
  expect(backend.ask.mock.calls.map(([{ corrects }]) => corrects)).toEqual([undefined, undefined, wrong, wrong])
})
