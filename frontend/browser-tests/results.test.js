import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { query, says, start } from './harness.js'

const cellsOf = (page, row) => page.locator(`[role=row][aria-rowindex="${row + 2}"] [role=gridcell]`)

test('every kind of chart is drawn, saved, and remembered', async (t) => {
  const { page, model, errors, click, see, ask, keep, save } = await start(t, 'shop')
  const answers = {
    'Orders by month and status': [
      "SELECT strftime('%Y-%m', order_date) AS month, status, count(*) AS orders FROM orders GROUP BY 1, 2",
      'Line',
      'Stacked bar',
      'Area',
    ],
    'Prices and units': [
      'SELECT name, price, sum(quantity) AS units FROM products p JOIN order_items ON product_id = p.id GROUP BY p.id',
      'Scatter',
    ],
    'Order totals': ['SELECT total FROM orders'],
    'Customers by city': [
      "SELECT '<b>' || city AS city, count(*) AS customers FROM customers GROUP BY 1",
      'Bar',
      'Pie',
    ],
  }
  for (const [question, [sql, ...kinds]] of Object.entries(answers)) {
    model.replies.push(query(sql), says('Here it is.'))
    await ask(question)
    const answer = page.getByRole('article', { name: question })
    await answer.getByText('What was sent').waitFor()
    for (const kind of kinds.length > 0 ? kinds.map((name) => `${name} chart`) : ['Histogram']) {
      await click(kind, answer)
      await answer
        .getByRole('img', { name: new RegExp(`^${kind}:`) })
        .locator('svg')
        .waitFor()
      await keep(kind)
      assert.equal(readFileSync(await save('Export', 'Chart as PNG')).toString('latin1', 1, 4), 'PNG')
    }
  }
  assert.match(
    readFileSync(await save('Export', 'Chart as SVG'), 'utf8'),
    /^<svg.*&lt;b&gt;.*Other \(\d+\).*Customers by city/s,
  )
  const report = readFileSync(await save('More for Orders', 'Save as a report'), 'utf8')
  assert.doesNotMatch(report, /<b>|<script|(src|href)="http/)

  await page.reload()
  await page.getByTitle('Orders by month and status').click()
  await page.getByRole('img', { name: /^Pie chart/ }).waitFor()
  const standalone = 'Customers by city, as horizontal bars'
  const [byCity] = answers['Customers by city']
  model.replies.push(query(byCity, { follows_on: 'yes', standalone, chart: 'horizontal' }), says('Here they are.'))
  await ask('as horizontal bars')
  await see(`Taken to mean: ${standalone}`)
  await keep('follow-up')
  await page
    .getByRole('article')
    .last()
    .getByRole('img', { name: /^Horizontal/ })
    .locator('path[fill="#5b5fe0"]')
    .first()
    .click()
  await see(/The rows behind <b>/)
  await page.getByRole('dialog').getByRole('columnheader', { name: 'Email' }).waitFor()
  await keep('behind')
  assert.deepEqual(errors, [])
})

test('a table is browsed, sorted, filtered, copied and exported, in the user’s locale', async (t) => {
  const { page, model, errors, click, see, keep, save } = await start(t, 'shop', 'de-DE')
  await page.getByRole('list', { name: 'Tables' }).getByTitle('orders', { exact: true }).click()
  await see(/All \d\.\d{3} rows/)
  await keep('table')
  await click('Total')
  await click('Total')
  await click('Filter')
  await page.getByLabel('Column to filter').selectOption('Total')
  await page.getByLabel('Filter', { exact: true }).fill('< 499,5')
  await see(/matching rows$/)
  await cellsOf(page, 0)
    .filter({ hasText: /^\s*4\d\d,\d\d\s*$/ })
    .waitFor()
  assert.match(await cellsOf(page, 0).first().innerText(), /^\d+$/)
  await click('Statistics')
  await keep('filtered')

  await cellsOf(page, 0).nth(3).click()
  await cellsOf(page, 1)
    .nth(4)
    .click({ modifiers: ['Shift'] })
  await page.keyboard.press('ControlOrMeta+c')
  await see('Copied')
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^[a-z]+\t4\d\d(,\d+)?\n[a-z]+\t4\d\d(,\d+)?$/,
  )
  const rows = JSON.parse(readFileSync(await save('Export', 'JSON file'), 'utf8'))
  assert.ok(rows.length > 5000 && rows.every(({ total }, index) => total <= (rows[index - 1]?.total ?? 499.5)))

  const heading = page.getByRole('columnheader', { name: 'Status' })
  const { x, y, width } = await heading.boundingBox()
  await page.mouse.move(x + width - 3, y + 15)
  await page.mouse.down()
  await page.mouse.move(x + width + 47, y + 15)
  await page.mouse.up()
  assert.equal((await heading.boundingBox()).width, width + 50)
  assert.deepEqual([errors, model.received], [[], []])
})

test('a query is edited, a cell is viewed, and a long export is cancelled', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  model.replies.push(query('SELECT count(*) AS orders FROM orders'), says('Here it is.'))
  await ask('How many orders?')
  async function edit(sql) {
    await page.locator('article:last-child [aria-busy=false]').getByText('How this was worked out').click()
    await click('Edit')
    await page.getByLabel('SQL', { exact: true }).fill(sql)
    await keep('edit')
    await click('Run')
  }
  await edit('DELETE FROM orders')
  await see('The query did not run')
  await edit(
    `SELECT '{"id":9007199254740993,"tags":["<i>"]}' AS details, a.id ` +
      'FROM orders a, products, products b LIMIT 1000000',
  )
  await see('1,000,000 rows')
  await cellsOf(page, 0).first().dblclick()
  await page.getByRole('dialog').getByText('"id": 9007199254740993').waitFor()
  await keep('viewer')
  await click('Close')
  await click('Export')
  await page.getByRole('menuitem', { name: 'Excel workbook' }).click()
  await see(/Saving… [1-9]/)
  await click('Cancel')
  await page.getByText('Saving…').waitFor({ state: 'hidden' })
  assert.equal(await page.getByText(/^Saved/).count(), 0)
  assert.deepEqual(errors, [])
})

test('a tile shows how its dates move, and one choice corrects that', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  const month = new Date().toISOString().slice(0, 7)
  const orders = `SELECT count(*) AS orders FROM orders WHERE strftime('%Y-%m', order_date) = '${month}'`
  for (const [question, sql, meaning] of [
    ['Orders this month', orders, { moves: 'month' }],
    ['Paid orders so far', `${orders} AND status = 'paid'`, {}],
  ]) {
    model.replies.push(query(sql, meaning), says('Here it is.'))
    await ask(question)
    const answer = page.getByRole('article', { name: question })
    await click('Pin to the board', answer)
    await answer.getByText('On the board').waitFor()
  }
  await click('Board')
  const choice = page.getByRole('region', { name: 'Orders this month' }).getByLabel('How the dates move')
  assert.equal(await choice.inputValue(), 'month')
  await see('A guess from your question')
  await see('keeps the dates that it was pinned with')
  await keep('dates')
  await choice.selectOption('Dates move each week')
  await see('cannot move with the calendar')
  await keep('stuck')

  await page.reload()
  await click('Board')
  assert.equal(await choice.inputValue(), 'week')
  assert.deepEqual(errors, [])
})

test('conversations are renamed, found and deleted, and an answer stays on the board', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t, 'shop')
  await click('Board')
  await see('Nothing is pinned yet')
  await keep('no-board')
  for (const [question, sql, words] of [
    [
      'Orders last month',
      'SELECT count(*) AS orders FROM orders ' +
        "WHERE strftime('%Y-%m', order_date) = strftime('%Y-%m', 'now', 'start of month', '-1 month')",
      'A busy month.',
    ],
    [
      'Customers by country',
      'SELECT country, count(*) AS customers FROM customers GROUP BY 1 ORDER BY 2 DESC',
      'They are spread widely.',
    ],
  ]) {
    await click('New conversation')
    model.replies.push(query(sql), says(words))
    await ask(question)
    await click('Pin to the board')
    await see('On the board')
  }
  await click('More for Orders last month')
  await keep('menu')
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByLabel('Name', { exact: true }).fill('Monthly')
  await page.keyboard.press('Enter')
  await page.getByTitle('Monthly').waitFor()

  await page.reload()
  await click('Search conversations')
  await page.getByLabel('Words to find').fill('BUSY')
  await page.getByTitle('Customers by country').waitFor({ state: 'hidden' })
  await click('More for Monthly')
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await keep('delete')
  await click('Delete')
  await see('No conversation has those words')

  await click('Board')
  await click('Refresh all')
  await page.getByRole('region', { name: 'Customers by country' }).getByText('Nothing has changed').waitFor()
  await see(/^[A-Z][a-z]+ \d{4} · Ran/)
  await see('A busy month.')
  await keep('board')

  await page.getByRole('button', { name: /^Settings/ }).click()
  await keep('settings')
  await page.getByText('On this computer', { exact: true }).click()
  await see('(recommended)')
  await keep('builtin')
  await page.getByText('Advanced').click()
  await keep('advanced')
  assert.deepEqual(errors, [])
})
