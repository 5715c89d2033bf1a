import assert from 'node:assert/strict'
import { test } from 'node:test'
import { calls, query, says, start } from './harness.js'

const file = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) })
const ledger = file(
  'ledger.csv',
  `Ledger for March

invoice;day;amount
007;03/04/2024;0,10 €
007;04/04/2024;0,20 €
A2;05/04/2024;5,00 €
A3;06/04/2024;9,00 €
Total;;14,30 €
`,
)
const bank = file('bank.csv', 'Invoice,Amount\n7,0.30\nA2,6.00\nA4,1.00\n')

test('two spreadsheets are previewed, corrected, asked about and compared', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t)
  await keep('start')
  const chooser = page.waitForEvent('filechooser')
  await click('Open a file')
  await (await chooser).setFiles([ledger, bank])
  await see('What does “03/04/2024” mean?')
  await see('Line 8 is left out, since it holds a total')
  assert.ok(await page.getByRole('button', { name: 'Looks right' }).isDisabled())
  await keep('preview-question')
  await click('April 3 (day first)')
  await see('2024-04-03')
  await page.getByLabel('Keep totals and notes as rows').first().check()
  await see('5 rows')
  await page.getByLabel('Keep totals and notes as rows').first().uncheck()
  await see('4 rows')
  await keep('preview')
  await click('Looks right')

  model.replies.push(calls('reconcile', { left: 'ledger', right: 'bank', left_key: 'invoice', right_key: 'Invoice' }))
  await click('Compare ledger with bank')
  await see('1 differs, 1 repeats but agrees in total, 1 is only in ledger and 1 is only in bank')
  await see('1 key differs only by zeros, case or spaces')
  assert.equal(model.received.filter((body) => !body.includes('The sentence, or NONE')).length, 1)
  await keep('compared')

  model.replies.push(query('SELECT sum(amount) AS total FROM ledger'), says('It comes to 14.3.'))
  await ask('What does the ledger come to?')
  await see('It comes to')
  assert.match(model.received[0], /amount real \/\* in € \*\//)
  assert.deepEqual(errors, [])
})

const report = (month, north) =>
  file(
    'export.csv',
    `Sales in ${month}\nRegion,Shop,Jan,Feb\nNorth,a,${north},2\n,b,20,4\nNorth Total,,${north + 20},6\n` +
      `South,c,5,1\n,trial,7,3\n\nStaff\nWho,Age\nAnn,41\nRaj,35\n`,
  )

test('a report is corrected in the preview, and next month’s follows', async (t) => {
  const { page, model, errors, click, see, ask, keep } = await start(t)
  async function choose(chosen) {
    const chooser = page.waitForEvent('filechooser')
    await click('Open a file')
    await (await chooser).setFiles(chosen)
  }
  async function wantTotal(total) {
    await click('Looks right')
    const sql = `SELECT 'sum: ' || CAST(sum(value) AS INTEGER) AS found FROM export WHERE area IN ('North', 'South')`
    model.replies.push(query(sql), says('That is all.'))
    await ask('What do they come to?')
    await see(`sum: ${total}`)
  }
  await choose(report('March', 10))
  await see('total on line 5 agrees')
  await see('The sheet holds 2 tables')
  await page.getByLabel('Line 6', { exact: true }).check()
  await page.keyboard.press('ArrowDown')
  await click('Drop this row')
  await see('matches a row that you dropped')
  await keep('preview-layout')
  await page.getByLabel('Name of Region').fill('area')
  await page.getByLabel('Name of Region').press('Tab')
  await page.getByLabel('Fill area down').waitFor()
  await page.getByLabel('Turn the periods into rows').check()
  await see('6 rows')
  await page.getByRole('table', { name: 'First rows of export' }).scrollIntoViewIfNeeded()
  await keep('preview-unpivoted')
  await wantTotal(42)
  await click('Pin to the board')
  await click('Board')
  await click('Refresh all')
  await see('does not follow the original')

  // A file of the same name does not take the place of the first.
  await page.getByRole('button', { name: /^export\.csv/ }).click()
  await page.getByRole('menuitem', { name: /^Close/ }).click()
  await choose(report('April', 110))
  await see('Your corrections for “export.csv” are used')
  await wantTotal(142)
  await page.getByRole('button', { name: /^export\.csv/ }).click()
  await page.getByRole('menuitem', { name: /^Close/ }).click()
  await choose(report('March', 10))
  await click('Looks right')
  await click('Board')
  await see('sum: 42')
  assert.deepEqual(errors, [])
})

test('a pasted address fills the form, and a failure names no password', async (t) => {
  const { page, model, errors, click, see, keep } = await start(t)
  await click('Connect to a server')
  await page.getByLabel('Address').fill(`mysql://ann:hush@${new URL(model.url).host}/shop?ssl-mode=VERIFY_IDENTITY`)
  await page.getByLabel('Address').press('Tab')
  await see('Certificate file')
  assert.deepEqual(
    await Promise.all(['Address', 'User', 'Password'].map((label) => page.getByLabel(label).inputValue())),
    ['', 'ann', 'hush'],
  )
  await click('Test')
  await see('Connecting…')
  await keep('connection')
  await click('Cancel')
  await page.getByLabel('Port').fill('99999')
  await click('Connect')
  await see('The port must be a number')
  assert.doesNotMatch(await page.locator('body').innerText(), /hush/)
  assert.deepEqual(errors, [])
})
