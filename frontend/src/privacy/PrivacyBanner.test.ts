import { render, screen, waitFor } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test } from 'vitest'
import type { PrivacyReview, Settings } from '../bridge/types'
import { Runs } from '../conversation/runs'
import { fakeBackend } from '../testing/backend'
import { database, privacyReview, settings } from '../testing/fixtures'
import { OpenDatabase } from '../workspace/openDatabase.svelte'
import { DatabasePrivacy } from './privacy.svelte'
import PrivacyBanner from './PrivacyBanner.svelte'

const pay = { table: 'staff', column: 'Pay' }
const hosted: Settings = { ...settings(), provider: 'openai', ready: true }

async function show(review: Partial<PrivacyReview>, chosen = hosted) {
  const backend = fakeBackend()
  backend.privacy.mockResolvedValue(privacyReview(review))
  const open = new OpenDatabase(database(), backend, new Runs(backend))
  render(PrivacyBanner, { props: { open, settings: chosen } })
  await waitFor(() => expect(open.privacy.review).toBeDefined())
  return backend
}

const click = async (name: string) => userEvent.click(await screen.findByRole('button', { name }))
const box = (name: string) => screen.findByRole<HTMLInputElement>('checkbox', { name })

test('a doubt lasts until the user saves, and a column that has gone can be removed', async () => {
  const backend = await show({ doubts: ['You hid “Salary”.'], hidden: [pay, { table: 'staff', column: 'Salary' }] })
  await click('Decide what it may see')
  await userEvent.click(await box('Salary in staff'))
  expect((await box('Salary in staff')).checked).toBe(false)
  await click('Save')
  expect(backend.setPrivacy.mock.calls[0]?.[1]).toEqual({ share: 'results', hidden: [pay], basis: 'first' })
  await waitFor(() => expect(screen.queryByText(/You hid/)).toBeNull())
})

test('after a change elsewhere, the editor shows both that change and the ticks made here', async () => {
  const backend = await show({ personal: [pay] })
  await click('Choose what to hide')
  expect((await box('Name')).checked).toBe(false)
  backend.setPrivacy.mockRejectedValueOnce(new Error('It has changed.'))
  backend.privacy.mockResolvedValue(privacyReview({ basis: 'second', hidden: [{ table: 'staff', column: 'Name' }] }))
  await click('Save')
  await waitFor(async () => expect([(await box('Name')).checked, (await box('Pay')).checked]).toEqual([true, true]))
})

test.each([
  ['openai', '', true, true],
  ['builtin', '', true, false],
  ['local', 'http://localhost:11434/v1', true, false],
  ['local', 'http://localhost.example.com/v1', true, true],
  ['local', 'http://localhost:11434/v1', false, true],
] as const)(
  'with %s at "%s" (ready: %s), personal columns are offered: %s',
  async (provider, base_url, ready, offered) => {
    const local = { id: 'local', name: 'Local', needs_key: false, base_url, model: '', key: 'none' } as const
    await show({ personal: [pay] }, { ...hosted, provider, ready, providers: [local] })
    expect(screen.queryByText(/may be personal/) !== null).toBe(offered)
  },
)

test('a suggestion is known to name a hidden column, but not by a part of a word', () => {
  const privacy = new DatabasePrivacy('staff', fakeBackend())
  privacy.review = privacyReview({ hidden: [pay, { table: 'staff', column: 'BirthDate' }] })
  const questions = ['What is the average pay?', 'Staff by birth date', 'How many payments are there?']
  expect(questions.map((question) => privacy.isHiddenIn(question))).toEqual([true, true, false])
})
