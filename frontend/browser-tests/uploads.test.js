import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { query, says, start } from './harness.js'

// The database holds one row, and its write-ahead log two more.
const database = fileURLToPath(new URL('files/live.db', import.meta.url))
const log = `${database}-wal`
const caution = /can keep its latest rows in a second file, “live.db-wal”/

test('a database is uploaded with its log, or the page says what may be missing', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t)
  async function choose(files) {
    const chooser = page.waitForEvent('filechooser')
    await click('Open a file')
    await (await chooser).setFiles(files)
  }
  async function wantRows(count) {
    await see('What would you like to know?')
    model.replies.push(query(`SELECT 'rows: ' || count(*) AS found FROM sales`), says('That is all.'))
    await ask('How many sales are there?')
    await see(`rows: ${count}`)
  }

  await choose([log])
  await see('Choose it together with “live.db”')
  await choose([log, database])
  await wantRows(3)
  assert.equal(await page.getByText(caution).count(), 0)

  // The log of the earlier upload must not be read with this one.
  await page.getByRole('button', { name: /^live\.db/ }).click()
  await page.getByRole('menuitem', { name: /^Close/ }).click()
  await choose([database])
  await see(caution)
  await wantRows(1)
  await keep('upload-without-log')
  assert.deepEqual(errors, [])
})
