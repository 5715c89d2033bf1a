import { newId } from '../conversation/ids'
import { withBridge, type Backend, type Bridge, type Host } from './backend'
import { acrossReload } from './reload'
import { Socket } from './socket'
import type { Saved } from './types'
import { grouped, upload, type Upload } from './upload'

/** The backend of a page that `sql-agent ui` serves. */
export function browserBackend(): Backend {
  const token = new URLSearchParams(location.search).get('token') ?? ''
  const tab: string = acrossReload('tab', () => tab) ?? newId()
  const socket = new Socket(`ws://${location.host}/bridge?${new URLSearchParams({ token, tab })}`)
  const invoke = (method: string, args: unknown[]) => socket.call(method, args)
  const bridge = withBridge({}, invoke)

  // A browser gives no paths. A chosen file has a made-up path until it is opened, and is then uploaded.
  const chosen = new Map<string, Upload>()
  function choose(files: File[]): string[] {
    return grouped(files).map((group) => {
      const path = `chosen/${chosen.size}/${group.file.name}`
      chosen.set(path, group)
      return path
    })
  }

  const host: Host & Partial<Bridge> = {
    export: (...args) => bridge.export(...args).then(download),
    saveFile: (...args) => bridge.saveFile(...args).then(download),
    exportDefinitions: (database) => bridge.exportDefinitions(database).then(download),
    exportReconciliation: (...args) => bridge.exportReconciliation(...args).then(download),
    exportBoard: (...args) => bridge.exportBoard(...args).then(download),
    saveProblemReport: () => bridge.saveProblemReport().then(download),
    async locate(path) {
      const group = chosen.get(path)
      return group ? upload(group, token) : path
    },
    launchFiles: async () => [(await socket.call('LaunchFile', [])) as string].filter(Boolean),
    pickFiles: async () => choose(await showFileDialog()),
    pickPath: null,
    copyText: async (text) => navigator.clipboard.writeText(text),
    onRunEvent(listener) {
      socket.listeners.add(listener)
      return () => socket.listeners.delete(listener)
    },
    // In a browser the app has no menu bar, so no commands arrive.
    onCommand: () => undefined,
    onFiles: (listener) =>
      addEventListener('drop', ({ dataTransfer }) => listener(choose(Array.from(dataTransfer?.files ?? [])))),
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
