import { expect, test } from 'vitest'
import { fakeBackend } from '../testing/backend'
import { settings } from '../testing/fixtures'
import { SettingsForm } from './form.svelte'
import { searchModels } from './models'
import { SettingsStore } from './store.svelte'

async function setUp() {
  const backend = fakeBackend()
  const store = new SettingsStore(backend)
  await store.load()
  store.show()
  return { backend, store, form: new SettingsForm(settings(), store, backend) }
}

test('a key typed for one provider does not go to another', async () => {
  const { backend, form } = await setUp()
  form.connection.key = 'secret'
  await form.choose('gemini')
  await form.save()

  expect(backend.listModels).not.toHaveBeenCalled()
  expect(backend.saveSettings.mock.lastCall?.[0].connection).toMatchObject({ provider: 'gemini', key: '' })
})

test("a late list of one provider's models is not shown under another", async () => {
  const { form } = await setUp()
  await Promise.all([form.listModels(), form.choose('gemini')])
  expect(form.models).toEqual([])
})

test('a typed model is saved though the list failed', async () => {
  const { backend, store, form } = await setUp()
  backend.listModels.mockRejectedValue({ kind: 'unreachable', message: 'No answer.' })
  await form.listModels()
  form.connection.model = ' large '
  await form.save()

  expect(form.listFailure).toBe('No answer.')
  expect(backend.saveSettings.mock.lastCall?.[0].connection.model).toBe('large')
  expect(store.open).toBe(false)
})

test('the dialog stays open when saving brings a notice', async () => {
  const { backend, store, form } = await setUp()
  backend.saveSettings.mockResolvedValue(settings({ notice: 'The keyring is locked.' }))
  await form.save()
  expect(store.open).toBe(true)
})

test('a test reports on the connection only while that is unchanged', async () => {
  const { form } = await setUp()
  await form.test()
  expect(form.outcome).toEqual({ tone: 'good', message: 'The key works.' })

  const testing = form.test()
  form.connection.model = 'other'
  await testing
  expect(form.outcome).toBeUndefined()
})

test('models are found by any words of their name or id', () => {
  const mini = { id: 'maker/chat-mini', name: 'Quick Chat' }
  expect(searchModels([mini, { id: 'maker/chat', name: 'Chat' }], 'MINI quick')).toEqual([mini])
})
