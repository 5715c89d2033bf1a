import { bridgeOver, type Backend } from './backend'
import { toError, toProblem } from './problem'
import type { RunEvent } from './types'

/** What Wails puts on `window`. */
interface WailsGlobals {
  go: {
    main: { App: Record<'LaunchFile' | 'PickFile', () => Promise<string>> }
    bridge: { Bridge: Record<string, (...args: unknown[]) => Promise<unknown>> }
  }
  runtime: {
    EventsOn(name: 'run', listener: (event: RunEvent) => void): void
    EventsOn(name: 'files', listener: (paths: string[]) => void): void
    OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, onlyOnDropTargets: boolean): void
    ClipboardSetText(text: string): Promise<unknown>
  }
}

export function wailsBackend(): Backend {
  const { go, runtime } = window as unknown as WailsGlobals
  return {
    ...bridgeOver(async (method, args) => go.bridge.Bridge[method]?.(...args).catch(asProblem)),
    launchFile: () => go.main.App.LaunchFile().catch(asProblem),
    pickFile: () => go.main.App.PickFile().catch(asProblem),
    async copyText(text) {
      await runtime.ClipboardSetText(text).catch(asProblem)
    },
    onRunEvent: (listener) => runtime.EventsOn('run', listener),
    onFiles(listener) {
      runtime.EventsOn('files', listener)
      runtime.OnFileDrop((_x, _y, paths) => listener(paths), false)
    },
    // The window ends with its app.
    onLost: () => undefined,
  }
}

function asProblem(failure: unknown): never {
  throw toError(toProblem(failure))
}
