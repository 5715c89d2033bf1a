import assert from 'node:assert/strict'
import { test } from 'node:test'
import { calls, held, query, says, start } from './harness.js'

const byStatus = 'SELECT status, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC'

test('an answer outlasts a double click, Esc in a rename and a reload', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  const composer = page.getByLabel('Your question')
  const sentence = held(says('Most orders are paid.'))
  model.replies.push(query(byStatus), sentence)
  await composer.fill('How many orders have each status?')
  await page.getByRole('button', { name: 'Ask', exact: true }).dblclick({ delay: 40 })
  await see('Reading the result')

  await click('More for How many orders have each status?')
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByLabel('Name', { exact: true }).press('Escape')

  await composer.fill('And in Fra')
  await page.reload()
  await see('Reading the result')
  await page.getByRole('gridcell', { name: 'refunded' }).waitFor()
  assert.equal(await composer.inputValue(), 'And in Fra')
  await keep('rejoined')
  sentence.send()
  await see('Most orders are paid.')
  await click('Statistics')
  await see('All 4 rows')

  // A goal is rejoined with its findings, below the turns that came before it.
  const question = (text) => calls('ask_sql_agent', { question: text })
  model.replies.push(question('Which statuses are there?'), query(byStatus), says('There are several.'))
  model.replies.push(question('Which products sell best?'), held())
  await ask('Size up the shop', 'Investigate')
  await see('Answering question 2 of 2')
  await page.reload()
  await see('Answering question 2 of 2')
  await see('Most orders are paid.')
  assert.equal(await page.getByRole('article').count(), 2)
  await click('Stop')
  await see('This investigation was stopped')

  await click('New conversation')
  await composer.fill('Half a quest')
  await page.reload()
  await see('What would you like to know?')
  await page.locator('[data-text="Half a quest"]').waitFor()
  assert.deepEqual(errors, [])
})

test('a question that comes before the choice of an AI is asked after it', async (t) => {
  const noModel = { SQL_AGENT_MODEL_PROVIDER: '', OPENROUTER_API_KEY: '' }
  const { page, model, errors, click, see, keep } = await start(t, 'shop', 'en-US', noModel)
  await see('First, choose the AI')
  await page.getByRole('list', { name: 'Suggested questions' }).getByRole('button').first().click()
  await see('Your question is asked as soon as you have chosen')
  await keep('choose-first')
  model.replies.push(query(byStatus), says('Most orders are paid.'))
  await click('Paste a key')
  await page.getByLabel('API key').fill('pasted')
  await click('Save')
  await see('Most orders are paid.')
  assert.equal(await page.locator('article').count(), 1)
  assert.deepEqual(errors, [])
})

test('a phone has the whole width for an answer, and a dialog keeps its buttons', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  const fits = async (inner, outer) => {
    const [box, frame] = [await inner.boundingBox(), await outer.boundingBox()]
    assert.ok(box.x >= frame.x && box.x + box.width <= frame.x + frame.width, `${inner} leaves ${outer}`)
  }
  await page.setViewportSize({ width: 375, height: 667 })
  await see('What would you like to know?')
  assert.equal((await page.getByRole('main').boundingBox()).width, 375)
  await keep('phone-welcome')
  model.replies.push(query(byStatus), says('Most orders are paid.'))
  await ask('How many orders have each status?')
  await page.locator('figure svg').first().waitFor()
  await keep('phone-answer')
  await click('Menu')
  await keep('phone-menu')
  await click('Board')
  await page.getByRole('heading', { name: 'Board' }).waitFor()

  await click('Menu')
  await page.getByRole('button', { name: /shop\.db/ }).click()
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('menuitem', { name: 'Open another file' }).click()
  const buffer = Buffer.from('day;amount\n03/04/2024;5\n')
  await (await chooser).setFiles({ name: 'targets.csv', mimeType: 'text/csv', buffer })
  await see('Answer the question above first')
  const dialog = page.getByRole('dialog')
  for (const width of [820, 600, 375]) {
    await page.setViewportSize({ width, height: 667 })
    for (const control of await dialog.locator('button, header select, footer label').all()) await fits(control, dialog)
  }
  await keep('phone-preview')
  assert.deepEqual(errors, [])
})
