import assert from 'node:assert/strict'
import { EventEmitter, once } from 'node:events'
import { test } from 'node:test'
import { listen, start } from './harness.js'

/** A model server that wants a key, lists one model, and never answers a question. */
async function guardedServer(t) {
  const server = new EventEmitter()
  const url = await listen(t, ({ headers, url }, response) => {
    if (headers.authorization !== 'Bearer right') return response.writeHead(401).end('{"error":{"message":"No."}}')
    if (url === '/v1/models') {
      return response.writeHead(200, { 'Content-Type': 'application/json' }).end('{"data":[{"id":"small"}]}')
    }
    if (!url.endsWith('/chat/completions')) return response.writeHead(404).end()
    response.on('close', () => server.emit('dropped'))
    server.emit('asked')
  })
  return Object.assign(server, { address: `${url}/v1` })
}

test('a key is mended, tested and saved, and no slip changes the settings in silence', async (t) => {
  const server = await guardedServer(t)
  const local = { SQL_AGENT_MODEL_PROVIDER: 'local', LOCAL_MODEL_BASE_URL: server.address, LOCAL_MODEL_NAME: 'small' }
  const { page, errors, click, see, ask, keep } = await start(t, 'shop', 'en-US', local)
  const dialog = page.getByRole('dialog')
  const key = page.getByLabel('API key')
  await page.setViewportSize({ width: 1024, height: 900 })
  await ask('How many orders are there?')
  await click('Open settings')
  await see('You can still type a model’s name')
  await key.fill('right', { timeout: 5000 })
  await keep('settings-refused')

  // A hand holds the button down for long enough that the page changes under it.
  const { x, y, width, height } = await dialog.getByRole('button', { name: 'Save' }).boundingBox()
  await page.mouse.move(x + width / 2, y + height - 3)
  await page.mouse.down()
  await see('1 model available')
  await page.mouse.up()
  await see('Your settings are in use')

  const [asked, dropped] = [once(server, 'asked'), once(server, 'dropped')]
  await click('Test')
  await asked
  await keep('settings-testing')
  await click('Cancel the test')
  await dropped

  const retries = page.getByLabel('Retries')
  await page.getByText('Advanced').click()
  await retries.fill('')
  await page.getByText('Advanced').click()
  await click('Save')
  await retries.and(page.locator(':focus')).waitFor()
  await retries.fill('2')
  await page.getByText('Advanced').click()

  await dialog.locator('label', { hasText: 'OpenAI' }).click()
  await click('Save')
  await see('OpenAI needs an API key')
  await keep('settings-no-key')
  await key.fill('half')
  await page.keyboard.press('Escape')
  await see('The key that you entered is not saved yet')
  await page.keyboard.press('Escape')
  await dialog.waitFor({ state: 'detached' })

  await click('Settings small')
  await page.getByText('Advanced').click()
  assert.equal(await retries.inputValue(), '5')
  assert.deepEqual(errors, [])
})
