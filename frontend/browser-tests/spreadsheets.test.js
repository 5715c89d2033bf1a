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
  await see('1 is only in ledger, 1 is only in bank, 1 differs in amount and 1 agrees only in total')
  await see('Keys that differ only by zeros, case or spaces were paired: 1')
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

test('a ledger is reconciled with a budget by a form, with no model', async (t) => {
  const noModel = { SQL_AGENT_MODEL_PROVIDER: '', OPENROUTER_API_KEY: '' }
  const { page, model, errors, click, see, keep } = await start(t, undefined, 'en-US', noModel)
  const chooser = page.waitForEvent('filechooser')
  await click('Open a file')
  await (
    await chooser
  ).setFiles([
    file(
      'spent.csv',
      'Dept,Day,Amount\nIT,2026-01-05,4.5\nIT,2026-01-20,5.5\nIT,2026-02-03,3\nMarketing,2026-01-09,2\n',
    ),
    file('budget.csv', 'Month,Department,Budget\n2026-01,IT,10\n2026-02,IT,3.25\n2026-01,Mktg,7\n'),
  ])
  await click('Looks right')
  await page.getByRole('button', { name: /^spent\.csv/ }).click()
  await page.getByRole('menuitem', { name: 'Reconcile two tables' }).click()
  await page.getByLabel('Key in budget').nth(1).waitFor()
  await keep('pairing')
  await click('Compare')
  await see('Is “Mktg” the same as “Marketing”?')
  await keep('bridge')
  await click('Yes, pair them')
  await see('2 differ in amount')

  await click('Change the pairing')
  await page.getByLabel('Amounts may differ by').fill('0.5')
  await click('Compare')
  await click('Within the tolerance')
  await page.getByRole('gridcell', { name: '0.25' }).waitFor()
  await keep('bridge-rows')
  await page.keyboard.press('Escape')
  const download = page.waitForEvent('download')
  await click('Export as a workbook')
  assert.equal((await download).suggestedFilename(), 'spent against budget.xlsx')

  await click('Pin to the board')
  await see('On the board')
  await page.reload()
  await click('Board')
  await click('Refresh all')
  await see('does not follow the original')
  await see('+5.00')
  await keep('bridge-tile')
  assert.deepEqual([model.received, errors], [[], []])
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
