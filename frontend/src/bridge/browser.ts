import { newId } from '../conversation/ids'
import { withBridge, type Backend, type Bridge, type Host } from './backend'
import { toError } from './problem'
import { acrossReload } from './reload'
import { Socket } from './socket'
import type { Saved } from './types'

/** The backend of a page that `sql-agent ui` serves. */
export function browserBackend(): Backend {
  const token = new URLSearchParams(location.search).get('token') ?? ''
  const tab: string = acrossReload('tab', () => tab) ?? newId()
  const socket = new Socket(`ws://${location.host}/bridge?${new URLSearchParams({ token, tab })}`)
  const invoke = (method: string, args: unknown[]) => socket.call(method, args)
  const bridge = withBridge({}, invoke)

  // A browser gives no paths. A chosen file has a made-up path until it is opened, and is then uploaded.
  const chosen = new Map<string, File>()
  function choose(file: File): string {
    const path = `chosen/${file.name}`
    chosen.set(path, file)
    return path
  }

  const host: Host & Partial<Bridge> = {
    export: (...args) => bridge.export(...args).then(download),
    saveFile: (...args) => bridge.saveFile(...args).then(download),
    saveProblemReport: () => bridge.saveProblemReport().then(download),
    async locate(path) {
      const file = chosen.get(path)
      return file ? upload(file, token) : path
    },
    launchFiles: async () => [(await socket.call('LaunchFile', [])) as string].filter(Boolean),
    pickFiles: async () => (await showFileDialog()).map(choose),
    pickPath: null,
    copyText: async (text) => navigator.clipboard.writeText(text),
    onRunEvent(listener) {
      socket.listeners.add(listener)
      return () => socket.listeners.delete(listener)
    },
    // In a browser the app has no menu bar, so no commands arrive.
    onCommand: () => undefined,
    onFiles: (listener) =>
      addEventListener('drop', ({ dataTransfer }) => listener(Array.from(dataTransfer?.files ?? [], choose))),
    onLost: (listener) => (socket.onlost = listener),
  }
  return withBridge(host, invoke)
}

function download(saved: Saved): Saved {
  Object.assign(document.createElement('a'), { href: saved.link, download: saved.name }).click()
  return saved
}

function showFileDialog(): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? []))
    input.click()
  })
}

/** Uploads a file, and gives the path of the app's copy. */
async function upload(file: File, token: string): Promise<string> {
  const response = await fetch(`/upload?${new URLSearchParams({ token, name: file.name })}`, {
    method: 'POST',
    body: file,
  }).catch(() => {
    throw toError({
      kind: 'bad_file',
      message: 'The browser could not hand it over. Check that it is a file, and that the app is still running.',
    })
  })
  const text = await response.text()
  if (!response.ok) throw toError({ kind: 'bad_file', message: text })
  return text
}
