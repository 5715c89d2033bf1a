import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import axe from 'axe-core'
import { chromium } from 'playwright-core'

const {
  SQL_AGENT_BINARY: program,
  SQL_AGENT_BROWSER: executablePath,
  SQL_AGENT_WINDOW_SCREENSHOTS: screenshots,
} = process.env

/** A reply that calls a tool, once for each set of arguments. */
export const calls = (name, ...all) => ({
  tool_calls: all.map((args, index) => ({
    index,
    id: `call-${index}`,
    function: { name, arguments: JSON.stringify(args) },
  })),
})
/** A reply that runs a query. `meaning` holds what else the model says of the question, such as its `chart`. */
export const query = (sql, meaning = {}) => calls('query_database', { query: sql, ...meaning })
export const says = (content) => ({ content })
/** A reply that never comes. */
export const silence = null
/** A reply that comes once its `send` has been called. */
export function held(reply) {
  let send
  return Object.assign(new Promise((resolve) => (send = () => resolve(reply))), { send })
}

export async function listen(t, handle) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

async function scriptedModel(t) {
  const model = { replies: [], received: [] }
  model.url = await listen(t, async (request, response) => {
    if (!request.url.endsWith('/chat/completions')) return response.writeHead(404).end()
    const body = await text(request)
    model.received.push(body)
    const asksForNote = body.includes('The sentence, or NONE')
    const delta = asksForNote ? says(model.note ?? 'NONE') : await model.replies.shift()
    if (delta === silence) return
    const chunk = { choices: [{ delta, finish_reason: delta?.tool_calls ? 'tool_calls' : 'stop' }] }
    response
      .writeHead(200, { 'Content-Type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
  })
  return model
}

/**
 * Serves the app on a sample with a scripted model, and opens it in Chromium. With no sample, no database is named.
 * `variables` go over those that set the model up.
 */
export async function start(t, sample, locale = 'en-US', variables = {}) {
  const home = mkdtempSync(join(tmpdir(), 'sql-agent-'))
  const model = await scriptedModel(t)
  const base = `${model.url}/v1`
  const env = {
    SQL_AGENT_HOME: home,
    SQL_AGENT_MODEL_PROVIDER: 'openrouter',
    SQL_AGENT_LOCAL_SERVERS: base,
    HF_ENDPOINT: base,
  }
  Object.assign(env, { OPENROUTER_BASE_URL: base, OPENROUTER_API_KEY: 'test-key', OPENROUTER_MODEL: 'scripted' })
  Object.assign(env, { OPENAI_BASE_URL: base }, variables)
  const database = join(home, `${sample ?? 'shop'}.db`)
  execFileSync(program, ['init-sample', '--kind', sample ?? 'shop', '--db', database], { env, cwd: home })

  const app = spawn(program, ['ui', '--json', '--no-open', '--port', '0', ...(sample ? ['--db', database] : [])], {
    env,
    cwd: home,
  })
  const ended = once(app, 'exit')
  const [line] = await once(createInterface(app.stdout), 'line')
  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
    ignoreDefaultArgs: ['--hide-scrollbars'],
  })
  const stop = () => (app.kill('SIGINT'), ended)
  t.after(async () => {
    await Promise.all([browser.close(), stop()])
    rmSync(home, { recursive: true })
  })

  const page = await browser.newPage({
    viewport: { width: 1024, height: 700 },
    locale,
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  const errors = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()))
  const { url } = JSON.parse(line)
  await page.goto(url)
  return {
    page,
    model,
    url,
    database,
    errors,
    stop,
    click: (name, within = page) => within.getByRole('button', { name, exact: true }).last().click(),
    see: (words) => page.getByText(words).last().waitFor(),
    /** Checks the screen with axe, in dark and in light, and saves it if a folder is named for that. */
    async keep(name) {
      await page.evaluate(axe.source)
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme })
        const { violations } = await page.evaluate(() =>
          globalThis.axe.run({ resultTypes: ['violations'], preload: false }),
        )
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
        errors.push(
          ...serious.map(
            ({ id, nodes }) => `${name}, ${colorScheme}: ${id} in ${nodes[0].html} ${nodes[0].failureSummary}`,
          ),
        )
        if (screenshots) await page.screenshot({ path: join(screenshots, `${name}-${colorScheme}.png`) })
      }
    },
    /** Chooses an item of a menu, and gives the path of the file that this downloads. */
    async save(menu, item) {
      const download = page.waitForEvent('download')
      await page.getByRole('button', { name: menu }).last().click()
      await page.getByRole('menuitem', { name: item }).click()
      const file = await download
      const path = join(screenshots ?? home, file.suggestedFilename())
      await file.saveAs(path)
      return path
    },
    async ask(question, button = 'Ask') {
      await page.getByLabel('Your question').fill(question)
      await page.getByRole('button', { name: button, exact: true }).click()
    },
  }
}
