import { withBridge, type Backend, type Command, type Host } from './backend'
import { toError, toProblem } from './problem'
import type { RunEvent } from './types'

/** What Wails puts on `window`. */
interface WailsGlobals {
  go: {
    main: {
      App: {
        LaunchFiles(): Promise<string[]>
        PickFiles(): Promise<string[] | null>
        PickFile(title: string): Promise<string>
        KeepSize(): Promise<void>
      }
    }
    bridge: { Bridge: Record<string, (...args: unknown[]) => Promise<unknown>> }
  }
  runtime: {
    EventsOn(name: 'run', listener: (event: RunEvent) => void): () => void
    EventsOn(name: 'command', listener: (command: Command) => void): void
    EventsOn(name: 'files', listener: (paths: string[]) => void): void
    OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, onlyOnDropTargets: boolean): void
    ClipboardSetText(text: string): Promise<unknown>
  }
}

export function wailsBackend(): Backend {
  const { go, runtime } = window as unknown as WailsGlobals

  let resized: ReturnType<typeof setTimeout> | undefined
  addEventListener('resize', () => {
    clearTimeout(resized)
    resized = setTimeout(() => void go.main.App.KeepSize(), 300)
  })

  const host: Host = {
    launchFiles: () => go.main.App.LaunchFiles().catch(asProblem),
    pickFiles: async () => (await go.main.App.PickFiles().catch(asProblem)) ?? [],
    locate: (path) => Promise.resolve(path),
    pickPath: (title) => go.main.App.PickFile(title).catch(asProblem),
    async copyText(text) {
      await runtime.ClipboardSetText(text).catch(asProblem)
    },
    onRunEvent: (listener) => runtime.EventsOn('run', listener),
    onCommand: (listener) => runtime.EventsOn('command', listener),
    onFiles(listener) {
      runtime.EventsOn('files', listener)
      runtime.OnFileDrop((_x, _y, paths) => listener(paths), false)
    },
    // The window closes when the app ends, so it can never lose touch with it.
    onLost: () => undefined,
  }
  return withBridge(host, async (method, args) => go.bridge.Bridge[method]?.(...args).catch(asProblem))
}

function asProblem(failure: unknown): never {
  throw toError(toProblem(failure))
}
