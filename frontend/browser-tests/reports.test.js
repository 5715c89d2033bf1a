import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { calls, query, says, start } from './harness.js'

const definitions = `metrics:
  revenue: {table: order_items, value: sum(quantity * unit_price), date: orders.order_date}
  orders: {table: orders, value: count(*), date: order_date}
`

async function startDefined(t) {
  const app = await start(t, 'shop')
  writeFileSync(app.database.replace(/db$/, 'definitions.yaml'), definitions)
  const choose = async (menu, item, within = app.page) => {
    await app.click(menu, within)
    await app.page.getByRole('menuitem', { name: item }).click()
  }
  return { ...app, choose }
}

test('an answer has parts, a change is split, and two totals are bridged', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await startDefined(t)
  const last = { metrics: ['revenue'], period: 'last month' }
  model.replies.push(
    calls(
      'query_metrics',
      { ...last, metrics: ['revenue', 'orders'], part: 'Headlines' },
      { ...last, by: ['products.name'], limit: 5, part: 'Top five' },
    ),
    says('Revenue was {#1 revenue}, and {top: #2 revenue} led.'),
  )
  await ask('Revenue, orders and the top five products last month')
  const top = page.getByRole('region', { name: 'Top five' })
  await click('Pin to the board', top)
  await top.getByText('On the board').waitFor()
  await keep('parts')
  await click('Why?', page.getByRole('region', { name: 'Headlines' }))
  await see(/^Revenue (rose|fell) from/)
  await keep('why')
  await click('By volume, price and mix')
  await see('Volume (quantity)')
  await keep('volume')
  await click('Close')

  for (const where of ['', " WHERE status <> 'cancelled' AND total > 50"]) {
    model.replies.push(query(`SELECT sum(total) AS takings FROM orders${where}`), says('Here it is.'))
    await ask(`Takings${where.length}`)
    await page.locator('article:last-child').getByText('What was sent').waitFor()
  }
  model.replies.push(calls('about_answer', { topic: 'difference' }))
  await ask('Why is that different?')
  await page.getByRole('rowheader', { name: /Keeping only rows where.*cancelled/ }).waitFor()
  await keep('bridged')

  await page.reload()
  await top.getByText('On the board').waitFor()
  await page.getByRole('region', { name: 'Headlines' }).getByText('Pin to the board').waitFor()
  assert.deepEqual(errors, [])
})

test('a review is drafted, filtered, arranged and exported', async (t) => {
  const { page, model, errors, click, see, ask, keep, save, choose } = await startDefined(t)
  await page.setViewportSize({ width: 1300, height: 900 })
  model.replies.push(calls('draft_review', {}))
  await ask('Make me a monthly review')
  await click('Draft a monthly review')
  const figures = page.getByRole('region', { name: 'The month in figures' })
  const settled = () => page.getByRole('button', { name: 'Refresh all' }).waitFor()
  await figures
    .getByText(/% on [A-Z]/)
    .first()
    .waitFor()
  await settled()
  await keep('review')

  await page.getByLabel('Period', { exact: true }).selectOption('Last quarter')
  await figures.getByText(/^[A-Z][a-z]+ \d{4} to /).waitFor()
  await click('Add a filter')
  await page.getByLabel('Column', { exact: true }).selectOption('products: category')
  await page.getByRole('checkbox').first().check()
  await keep('board-filter')
  await click('Apply')
  await figures.getByText('does not follow the filter on category').waitFor()
  await choose('More for The month in figures', 'Add an alert…')
  await page.getByLabel('Limit').fill('9,000,000')
  await keep('alert')
  await click('Save')
  await see('Revenue is below 9,000,000')
  await choose('Add to the board', 'Some text')
  await page.getByLabel('Text', { exact: true }).fill('A <b>quiet</b> quarter.')
  await page.keyboard.press('Tab')
  await choose('More for A <b>quiet</b> quarter.', 'Move to the top')
  await settled()
  await keep('arranged')

  assert.match(readFileSync(await save('Export the board', 'Web page'), 'utf8'), /Category: .*A &lt;b&gt;quiet.*<svg/s)
  for (const format of ['PDF', 'PowerPoint deck', 'Excel workbook'])
    assert.match(readFileSync(await save('Export the board', format), 'latin1'), /^(%PDF|PK)/)
  await click('Every month…')
  await page.getByLabel('Also send it by email').check()
  await keep('schedule')

  await page.reload()
  await click('Board')
  await figures.waitFor()
  assert.match(await page.getByRole('region', { name: 'Pinned answers' }).innerText(), /^A <b>quiet/)
  assert.deepEqual([errors, model.replies], [[], []])
})

test('a chart’s columns are picked, and any of its points opens its rows', async (t) => {
  const { page, model, errors, click, see, ask, keep, save, choose } = await startDefined(t)
  const answer = page.locator('article:last-child')
  async function draw(sql, meaning) {
    model.replies.push(query(sql, meaning), says('Here it is.'))
    await ask(sql.slice(7, 40))
    await answer.getByText('What was sent').waitFor()
  }
  await draw('SELECT date(order_date) AS day, sum(total) AS takings, count(*) AS orders FROM orders GROUP BY 1')
  await answer.getByRole('img', { name: /Takings by day/ }).waitFor()
  await choose('What to draw', 'Show Orders')
  await answer
    .getByRole('img', { name: /Orders by day/ })
    .locator('svg')
    .click()
  await see(/The rows behind \d{4}-/)
  await click('Why did it change?')
  await see(/^Orders (rose|fell|was)/)
  await click('Close')

  await draw('SELECT name, count(*) AS orders FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1')
  await answer.locator('path[fill="#cdced9"]').click()
  await see('These rows of the result were added up')
  await keep('other')
  await click('Close')
  await draw('SELECT name, sum(price * 1000) AS amount FROM products GROUP BY 1 LIMIT 24', { chart: 'bar' })
  await keep('bars')
  await save('Export', 'Chart as PNG')
  assert.deepEqual(errors, [])
})

test('each column has a filter that fits it', async (t) => {
  const { page, errors, click, see, keep } = await start(t, 'shop')
  await page.getByRole('list', { name: 'Tables' }).getByTitle('orders', { exact: true }).click()
  await click('Statistics')
  await click('Filter')
  const [column, typed] = [page.getByLabel('Column to filter'), page.getByLabel('Filter', { exact: true })]
  await column.selectOption('Status')
  const cancelled = page.locator('label', { hasText: 'cancelled' })
  await cancelled.getByRole('checkbox').check()
  await see(`${await cancelled.locator('.aside').innerText()} matching rows`)
  await click('Add a filter')
  await column.last().selectOption('Order date')
  await typed.last().fill('> soon')
  await see('is not understood as a date')
  await keep('not-understood')
  await page.getByLabel('Period').selectOption('Last year')
  await see(/\d matching rows$/)
  assert.equal(await typed.last().inputValue(), 'last year')
  assert.deepEqual(errors, [])
})
