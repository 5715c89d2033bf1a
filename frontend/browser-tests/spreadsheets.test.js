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
