import { toProblem } from './problem'
import type { Backend, RunEvent } from './types'

type AppMethod = 'launchFile' | 'pickFile'
type BridgeMethod = Exclude<keyof Backend, AppMethod | 'copyText' | 'onRunEvent' | 'onFiles'>
type Bound<Method extends keyof Backend> = { [Name in Method as Capitalize<Name>]: Backend[Name] }

/** What Wails puts on `window`. */
interface WailsGlobals {
  go: { main: { App: Bound<AppMethod> }; desktop: { Bridge: Bound<BridgeMethod> } }
  runtime: {
    EventsOn(name: 'run', listener: (event: RunEvent) => void): void
    EventsOn(name: 'files', listener: (paths: string[]) => void): void
    OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, onlyOnDropTargets: boolean): void
    ClipboardSetText(text: string): Promise<unknown>
  }
}

export function wailsBackend(): Backend {
  const { go, runtime } = window as unknown as WailsGlobals
  const app = go.main.App
  const bridge = go.desktop.Bridge
  return {
    launchFile: withProblems(app.LaunchFile),
    pickFile: withProblems(app.PickFile),
    openDatabase: withProblems(bridge.OpenDatabase),
    openSample: withProblems(bridge.OpenSample),
    closeDatabase: withProblems(bridge.CloseDatabase),
    countRows: withProblems(bridge.CountRows),
    ask: withProblems(bridge.Ask),
    doubleCheck: withProblems(bridge.DoubleCheck),
    stop: withProblems(bridge.Stop),
    page: withProblems(bridge.Page),
    settings: withProblems(bridge.Settings),
    saveSettings: withProblems(bridge.SaveSettings),
    forgetKey: withProblems(bridge.ForgetKey),
    listModels: withProblems(bridge.ListModels),
    testModel: withProblems(bridge.TestModel),
    copyText: withProblems(async (text: string) => {
      await runtime.ClipboardSetText(text)
    }),
    onRunEvent: (listener) => runtime.EventsOn('run', listener),
    onFiles(listener) {
      runtime.EventsOn('files', listener)
      runtime.OnFileDrop((_x, _y, paths) => listener(paths), false)
    },
  }
}

function withProblems<Args extends unknown[], Value>(call: (...args: Args) => Promise<Value>) {
  return (...args: Args): Promise<Value> =>
    call(...args).catch((failure: unknown) => {
      const { kind, message } = toProblem(failure)
      throw Object.assign(new Error(message), { kind })
    })
}
