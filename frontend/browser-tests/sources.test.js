import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { query, says, start } from './harness.js'

function made(beside, name, script) {
  const path = join(dirname(beside), name)
  execFileSync('sqlite3', [path, script])
  return path
}

const largeSales = `CREATE TABLE sales(town TEXT, remark TEXT);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500000)
  INSERT INTO sales SELECT 'Town ' || (i % 7), hex(randomblob(50)) FROM n`

test('a large file gets a fast copy, which answers and can be removed', async (t) => {
  const { page, model, database, errors, click, see, ask, keep } = await start(t)
  const chooser = page.waitForEvent('filechooser')
  await click('Open a file')
  await (await chooser).setFiles(made(database, 'sales.db', largeSales))
  await see('Making a fast copy')
  await keep('copying')
  await page.getByText('Making a fast copy').waitFor({ state: 'detached', timeout: 120_000 })

  model.replies.push(query('SELECT town, count(*) AS sales FROM sales GROUP BY 1'), says('Here are the towns.'))
  await ask('How many sales has each town?')
  await see('71,429')
  await page.getByText('How this was worked out').click()
  await page.locator('summary', { hasText: 'Looking' }).last().click()
  await see('This ran on the fast copy')
  await keep('run-by')

  await click('Settings scripted')
  await page.getByText('Fast copies', { exact: true }).click()
  await page.getByRole('list', { name: 'Fast copies' }).scrollIntoViewIfNeeded()
  await keep('copies')
  await click('Remove the copy of sales.db')
  await see('There are no copies yet.')
  assert.deepEqual(errors, [])
})

test('a second database is joined, and taken away again', async (t) => {
  const { page, model, database, errors, click, see, ask, keep } = await start(t, 'shop')
  const goals = made(database, 'goals.db', 'CREATE TABLE goals(customer_id, goal); INSERT INTO goals VALUES (1, 4321)')
  const openDialog = async () => {
    await page.getByRole('button', { name: /shop\.db/ }).first().click()
    await page.getByRole('menuitem', { name: 'Join other sources' }).click()
  }
  await openDialog()
  const chooser = page.waitForEvent('filechooser')
  await click('Choose a file')
  await (await chooser).setFiles({ name: 'goals.db', mimeType: '', buffer: readFileSync(goals) })
  await page.getByRole('checkbox', { name: /goals\.db/, checked: true }).waitFor()
  await keep('join')
  await click('Save')
  await see('shop.db + 1')

  model.replies.push(
    query('SELECT c.name, g.goal FROM customers c JOIN goals g ON g.customer_id = c.id'),
    says('One customer has a goal.'),
  )
  await ask('Which customers have a goal?')
  await see('4,321')
  await keep('joined')

  await openDialog()
  await page.getByRole('checkbox', { name: /goals\.db/ }).uncheck()
  await click('Save')
  await page.getByRole('button', { name: 'shop.db + 1' }).first().waitFor({ state: 'detached' })
  assert.deepEqual(errors, [])
})
