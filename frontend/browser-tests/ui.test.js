import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { calls, listen, query, says, silence, start } from './harness.js'

const byStatus = 'SELECT status, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC'

test('a chosen file is asked about, and the answer can be seen into', async (t) => {
  const { page, model, database, errors, click, see, ask, keep } = await start(t)
  await keep('start')
  const chooser = page.waitForEvent('filechooser')
  await click('Open a file')
  await (await chooser).setFiles(database)
  await see('What would you like to know?')
  await keep('welcome')
  model.replies.push(query('SELECT state FROM orders'), query(byStatus), says('Most orders are paid.'))
  await ask('How many orders have each status?')
  await page.locator('figure svg').first().waitFor()
  await page.getByRole('gridcell', { name: 'refunded' }).waitFor()

  await click('Statistics')
  await see('All 4 rows')
  await keep('statistics')
  await page.getByText('How this was worked out').click()
  await page
    .getByRole('img', {
      name: 'The path taken: the model, then your data, then the model, then your data, then the model',
    })
    .waitFor()
  await page.getByText('this try was not used').click()
  await see(/column.*state/)
  await keep('inspector')

  await page.getByText('What was sent').click()
  const shown = await page.getByRole('region', { name: 'Message 3' }).textContent()
  for (const { content } of JSON.parse(model.received[2]).messages) assert.ok(shown.includes(content ?? ''), content)
  await keep('sent')
  assert.deepEqual(errors, [])
})

test('an investigation can be stopped, and its report leads to its findings', async (t) => {
  const { page, model, errors, click, see, ask, keep, save } = await start(t, 'shop')
  const question = (text) => calls('ask_sql_agent', { question: text })
  model.replies.push(question('How many orders have each status?'), query(byStatus), says('Most orders are paid.'))
  model.replies.push(question('Which products sell best?'), silence)
  await ask('Size up the shop', 'Investigate')
  await see('Answering question 2 of 2')
  await keep('checklist')
  await click('Stop')
  await see('This investigation was stopped')
  await click('Show finding 1')
  await page.getByRole('list', { name: 'Findings' }).locator('figure svg').first().waitFor()
  await keep('report')
  const report = readFileSync(await save('More for Size up', 'Save as a report'), 'utf8')
  assert.match(report, /<a href="#(\w+\/1)">\[1\].*was stopped.*<section id="\1">.*<img src="data:image\/svg/s)

  await page.reload()
  await page.getByTitle('Size up the shop').click()
  await click('Show finding 1')
  await page.getByRole('gridcell', { name: 'refunded' }).waitFor()
  assert.deepEqual(errors, [])
})

test('notes are taken, accepted, written, and given to later questions', async (t) => {
  const { page, model, database, errors, click, see, ask, keep } = await start(t, 'shop')
  model.note = 'The column orders.status says whether an order was paid.'
  model.replies.push(query(byStatus), says('Most orders are paid.'))
  await ask('How many orders have each status?')
  await see('Unconfirmed')
  await keep('learnt')
  await click('Accept')
  await click('Right')
  await see('Kept as an example')

  await click('Notes')
  await click('Add a note')
  await page.getByLabel('Note', { exact: true }).fill('Half a thou')
  await click('Add a term')
  await page.getByLabel('Term', { exact: true }).fill('lost order')
  await page.getByLabel('Meaning').fill('One that is <b>cancelled</b> or refunded')
  await click('Save')
  await see('<b>cancelled</b>')
  await click('Add a term')
  await page.getByLabel('Term', { exact: true }).fill('Lost Order')
  await page.getByLabel('Meaning').fill('Never arrived')
  await click('Save')
  await see('This took the place of “lost order: One that is')
  await keep('replaced')
  await click('Undo')
  await page.getByText('Never arrived').waitFor({ state: 'detached' })
  await click('Close')
  await click('Notes')
  assert.equal(await page.getByLabel('Note', { exact: true }).inputValue(), 'Half a thou')
  await click('Cancel')
  await click('Describe one')
  await page.getByLabel('Table', { exact: true }).selectOption('orders')
  await page.getByLabel('Column', { exact: true }).selectOption('status')
  await page.getByLabel('Description').fill('Set by the warehouse')
  await keep('notes')
  await click('Save')
  await see('orders.status:')
  await click('Delete', page.getByRole('region', { name: 'Business terms' }))
  await click('Undo')
  await see('lost order:')
  await click('Close')

  model.replies.push(query('SELECT count(*) AS orders FROM orders'), says('Here is the count.'))
  await click('Wrong')
  await page.getByLabel('What was wrong?').fill('I want one total')
  await keep('wrong')
  await click('Try again')
  await see('Here is the count.')
  await page.getByText('Given 4 notes').click()
  await keep('given')
  const file = readFileSync(database.replace('.db', '.memory.md'), 'utf8')
  for (const words of [model.note, 'lost order', 'Set by the warehouse', 'I want one total']) {
    assert.ok(file.includes(words) && model.received.at(-2).includes(words), words)
  }
  assert.doesNotMatch(file, /unconfirmed|SELECT/)
  assert.deepEqual(errors, [])
})

test('what is private is not sent, and there is still an answer', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  await click('Privacy')
  await page.getByLabel('Names only').check()
  await page.getByRole('group', { name: 'customers' }).getByLabel('country').check()
  await keep('privacy')
  await click('Save')
  model.replies.push(query(byStatus), says('The table has the counts.'))
  await ask('How many orders have each status?')
  await page.getByRole('gridcell', { name: 'refunded' }).waitFor()
  await see('What was sent')
  assert.match(model.received.join(), /status/)
  assert.doesNotMatch(model.received.join(), /refunded|country/)
  assert.deepEqual(errors, [])
})

test('Help saves a report that holds nothing of the user’s', async (t) => {
  const { page, model, errors, click, see, ask, keep, save } = await start(t, 'shop')
  model.replies.push(query(byStatus), says('Most orders are paid.'))
  await ask('How many orders have each status?')
  await see('What was sent')
  await click('Help')
  await keep('help')
  await page.keyboard.press('Escape')
  const report = readFileSync(await save('Help', 'Save a report of this problem'), 'utf8')
  assert.match(report, /a report of a problem.*msg=started/s)
  assert.doesNotMatch(report, /orders|refunded|test-key/)
  assert.deepEqual(errors, [])
})

test('another page cannot use the app, even with its token', async (t) => {
  const { page, url } = await start(t, 'shop')
  const connects = (address) =>
    page.evaluate(
      (to) =>
        new Promise((resolve) =>
          Object.assign(new WebSocket(to), { onopen: () => resolve(true), onerror: () => resolve(false) }),
        ),
      address,
    )
  const bridge = url.replace('http', 'ws').replace('/?', '/bridge?')
  assert.equal(await connects(bridge), true)
  assert.equal(await connects(`${bridge}x`), false)
  assert.equal((await page.goto(new URL(url).origin)).status(), 401)
  await page.goto(await listen(t, (_request, response) => response.end('Another site')))
  assert.equal(await connects(bridge), false)
})

test('the page says so when the app has gone', async (t) => {
  const { model, page, see, ask, stop } = await start(t, 'finance')
  model.replies.push(silence)
  await ask('How many loans are there?')
  await page.getByRole('button', { name: 'Stop' }).waitFor()
  assert.deepEqual(await stop(), [0, null])
  await see('lost touch with the app')
  await page.getByRole('button', { name: 'Ask', exact: true }).waitFor()
})
