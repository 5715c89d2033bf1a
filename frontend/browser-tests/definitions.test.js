import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { calls, query, says, start } from './harness.js'

const paidIn2024 = `SELECT sum(amount_cents) / 100.0 AS takings FROM orders
  WHERE status = 'paid' AND currency = 'USD' AND date(created_at / 1000, 'unixepoch') < '2025-01-01'`

test('the first look settles what it finds with a click, and Undo brings a card back', async (t) => {
  const { page, model, errors, click, see, keep } = await start(t, 'messy')
  await see('Get to know this data')
  await keep('first-look')
  await click('Take a look')
  const tests = page.getByRole('region', { name: /are marked as tests/ })
  await tests.waitFor()
  await page.getByRole('button', { name: 'Look again' }).waitFor()
  await keep('review-cards')

  const rules = page.getByRole('region', { name: 'Rows that count' })
  await click('Leave them out', tests)
  await rules.getByText(/Accounts count only where/).waitFor()
  await tests.waitFor({ state: 'detached' })
  await click('Undo')
  await tests.waitFor()
  await click('Leave as it is', tests)
  await tests.waitFor({ state: 'detached' })
  assert.deepEqual(model.received, [], 'the review needs no model')

  model.replies.push(says('tickets opened | tickets | count(*) | all | opened_date'))
  await click('Suggest metrics')
  const suggested = page.getByRole('region', { name: /tickets opened/i })
  await suggested.getByText(/Today that is \d+/).waitFor()
  await keep('suggested-metrics')
  await suggested.getByRole('button').first().click()
  await page.getByRole('region', { name: 'Metrics', exact: true }).getByText('Tickets opened is').waitFor()

  await page.reload()
  await see('What would you like to know?')
  await click('Definitions')
  await click('Look it over')
  await page.getByRole('region', { name: /cents/ }).waitFor()
  assert.equal(await tests.count(), 0, 'a card that was put aside stays away')
  assert.deepEqual(errors, [])
})

test('forms define everything with no SQL, and the file can be handed on', async (t) => {
  const { page, errors, database, click, see, keep } = await start(t, 'messy')
  const form = page.getByRole('dialog')
  const choose = (label, option) => form.getByLabel(label, { exact: true }).selectOption({ label: option })
  const save = async (sentence, name) => {
    await form.getByText(sentence).waitFor()
    await keep(name)
    await click('Save', form)
    await form.waitFor({ state: 'detached' })
  }
  await click('Skip')
  await click('Definitions')

  await click('Add a metric')
  await form.getByLabel('Name', { exact: true }).fill('takings')
  await choose('Worked out from', 'orders')
  await choose('Of the column', 'amount_cents')
  await click('Add a condition')
  await choose('Column', 'status')
  await form.getByLabel('Value', { exact: true }).fill('paid')
  await choose('Dated by', 'created_at')
  await save(/Takings is .*paid/, 'metric-form')

  await click('Add a rule')
  await click('Add a condition')
  await choose('Column', 'is_test')
  await form.getByLabel('Value', { exact: true }).fill('0')
  await form.getByText('becomes').waitFor({ state: 'attached' })
  await save(/Accounts count only where/, 'rule-form')

  await click('Define a column')
  await choose('Column', 'country')
  await click('Add a spelling')
  await form.getByLabel('Stored as', { exact: true }).fill('USA')
  await form.getByLabel('Means').fill('US')
  await save('“US” is also written “USA”', 'column-form')

  await click('Add a metric')
  await form.getByLabel('Name', { exact: true }).fill('double')
  await choose('Worked out from', 'Other metrics')
  await form.getByLabel('Formula').fill('2 * {taking}')
  await form.getByRole('alert').getByText(/takings/).waitFor()
  assert.ok(await form.getByRole('button', { name: 'Save' }).isDisabled())
  await form.getByLabel('Formula').fill('2 * {takings}')
  await save(/Double is/, 'formula-form')

  await click('Set the calendar')
  await choose('The year starts in', 'April')
  await save('The year starts in April.', 'calendar-form')
  await keep('definitions')

  const metrics = page.getByRole('region', { name: 'Metrics', exact: true })
  await metrics.getByRole('button', { name: 'Remove' }).first().click()
  await see(/would be broken/)

  const download = page.waitForEvent('download')
  await click('Export')
  const exported = readFileSync(await (await download).path(), 'utf8')
  assert.match(exported, /year_starts: 4/)

  // A file beside the database is found first, and what no longer fits is shown as broken.
  writeFileSync(database.replace(/\.db$/, '.definitions.yaml'), exported.replace('amount_cents', 'amount_cent'))
  await page.evaluate(() => globalThis.dispatchEvent(new Event('focus')))
  await see(/Broken: .*amount_cents/)
  await keep('broken-definition')
  await page.locator('[type=file][accept*=yaml]').setInputFiles({
    name: 'colleague.yaml',
    mimeType: 'text/yaml',
    buffer: Buffer.from(exported),
  })
  await see('The definitions in “colleague.yaml” were added.')
  assert.equal(await page.getByText('Broken:').count(), 0)
  assert.deepEqual(errors, [])
})

test('answers follow definitions, propose them, and are marked when they change', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'messy')
  const figure = () => page.getByRole('article').last().locator('.result dd').innerText()
  const answered = (count) =>
    page
      .locator('[data-status=answered]')
      .nth(count - 1)
      .waitFor()

  model.replies.push(query(paidIn2024), query(paidIn2024), says('Here are the takings.'))
  await ask('What did we take in dollars in 2024?')
  await answered(1)
  const withTests = await figure()
  await click('Save as a metric')
  await page
    .getByRole('dialog')
    .getByText(/Takings is/)
    .waitFor()
  await keep('save-as-metric')
  await click('Save', page.getByRole('dialog'))

  model.replies.length = 0
  model.replies.push(calls('query_metrics', { metrics: ['takings'], period: '2024' }), says('Here they are.'))
  await ask('And the takings of 2024 again?')
  await see('Uses your definition of takings')
  await answered(2)
  assert.equal(await figure(), withTests)
  await click('Pin to the board')
  await see('On the board')

  model.replies.push(calls('remember', { definition: 'tables: {accounts: {always: is_test = 0}}' }), says('Saved!'))
  await ask('Remember that test accounts never count')
  await see('Remember this from now on?')
  await keep('proposal')
  assert.equal(await page.getByText('has changed since').count(), 0, 'nothing binds before it is saved')
  await click('Save')
  await see('In your definitions')
  assert.equal(await page.getByText('has changed since this was worked out').count(), 2)

  await click('Work it out again')
  await see(/Leaves out \d+ accounts/)
  await answered(4)
  assert.notEqual(await figure(), withTests)
  await keep('defined-answer')
  await click('Include them this time')
  await see('This includes the rows that your rules usually leave out.')
  assert.equal(await figure(), withTests)

  model.replies.push(
    calls('query_metrics', { metrics: ['takings'], by: ['orders.product'], share: 'yes' }),
    says('So.'),
  )
  await ask('What share of takings does each product have?')
  await page
    .getByRole('gridcell', { name: /^\d+\.\d%$/ })
    .first()
    .waitFor()
  await keep('shares')

  await click('Board')
  await see('has changed since this was worked out')
  await keep('outdated-tile')
  await click('Work it out again')
  await see('Uses your definition of takings')
  assert.deepEqual(errors, [])
})
