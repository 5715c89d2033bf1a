import type * as Wire from './types'

/** The methods of Bridge in backend/internal/bridge. One that fails rejects with a Problem. */
export interface Bridge {
  openDatabase(path: string): Promise<Wire.Database>
  openSample(name: Wire.SampleName): Promise<Wire.Database>
  /** Ends the database's runs, and forgets its conversations and results. */
  closeDatabase(database: string): Promise<void>
  /** Rejects when counting fails or takes too long. */
  countRows(database: string, table: string): Promise<number>

  /** Starts a run, whose events follow. */
  ask(request: Wire.Request): Promise<void>
  /** Starts the run of a goal. Each question that it asks is a run of its own, with this one as parent. */
  investigate(request: Wire.Request): Promise<void>
  /** Works an answer out again. It sends no events, and `stop` ends it. */
  doubleCheck(request: Wire.Request, given: Wire.Given): Promise<Wire.DoubleCheck>
  /** Lets the model take a note on the answer of a run that has ended. A new question cuts it short. */
  learn(request: Wire.Request, answered: string): Promise<{ note: Wire.Note | null; steps: Wire.Step[] }>
  markRight(request: Wire.Request, given: Wire.Given): Promise<void>
  /** Gives the question to ask in the answer's place. */
  markWrong(request: Wire.Request, given: Wire.Given, fault: string): Promise<string>
  /** Safe at any moment, also if it overtakes `ask`. The run still sends its `end`. */
  stop(run: string): Promise<void>
  /** At most 500 rows at a time. */
  page(result: string, offset: number, limit: number): Promise<Wire.Page>
  /** Waits for the result's last row. */
  statistics(result: string): Promise<Wire.Statistics>

  notes(database: string): Promise<Wire.Notes>
  /** Adds a note that has no id, and else rewords and confirms it. */
  saveNote(database: string, note: Wire.Note): Promise<Wire.Notes>
  deleteNote(database: string, note: string): Promise<Wire.Notes>
  privacy(database: string): Promise<Wire.Privacy>
  /** Stops the database's runs. */
  setPrivacy(database: string, privacy: Wire.Privacy): Promise<Wire.Privacy>

  /** May take a few seconds when the keyring is locked. */
  settings(): Promise<Wire.Settings>
  saveSettings(change: Wire.SettingsChange): Promise<Wire.Settings>
  forgetKey(provider: Wire.ProviderId): Promise<Wire.Settings>
  listModels(connection: Wire.Connection): Promise<Wire.ModelChoice[]>
  testModel(connection: Wire.Connection): Promise<Wire.TestOutcome>
}

/** The bridge, with what the window and a browser each do in their own way. */
export interface Backend extends Bridge {
  /** The file that the app was started with, or empty. */
  launchFile(): Promise<string>
  /** Shows the system's file dialog. Empty when it is cancelled. */
  pickFile(): Promise<string>
  copyText(text: string): Promise<void>

  onRunEvent(listener: (event: Wire.RunEvent) => void): void
  /** Files dropped on the window, or handed over by the system. */
  onFiles(listener: (paths: string[]) => void): void
  /** The app behind the page has gone, and no run will end. */
  onLost(listener: (problem: Wire.Problem) => void): void
}

/** Calls a Go method by its name. */
export type Invoke = (method: string, args: unknown[]) => Promise<unknown>

export function bridgeOver(invoke: Invoke): Bridge {
  const call = <Name extends keyof Bridge>(name: Name) =>
    ((...args: unknown[]) => invoke(name.charAt(0).toUpperCase() + name.slice(1), args)) as Bridge[Name]
  return {
    openDatabase: call('openDatabase'),
    openSample: call('openSample'),
    closeDatabase: call('closeDatabase'),
    countRows: call('countRows'),
    ask: call('ask'),
    investigate: call('investigate'),
    doubleCheck: call('doubleCheck'),
    learn: call('learn'),
    markRight: call('markRight'),
    markWrong: call('markWrong'),
    stop: call('stop'),
    page: call('page'),
    statistics: call('statistics'),
    notes: call('notes'),
    saveNote: call('saveNote'),
    deleteNote: call('deleteNote'),
    privacy: call('privacy'),
    setPrivacy: call('setPrivacy'),
    settings: call('settings'),
    saveSettings: call('saveSettings'),
    forgetKey: call('forgetKey'),
    listModels: call('listModels'),
    testModel: call('testModel'),
  }
}
