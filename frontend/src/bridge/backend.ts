import type * as Wire from './types'

/** The methods of Bridge in backend/internal/front/bridge. One that fails rejects with a Problem. */
export interface Bridge {
  recent(): Promise<Wire.Recent>
  /** Takes a file off the recent ones, and keeps its conversations. A server's password is forgotten. */
  unlist(path: string): Promise<Wire.Recent>
  /** Calls that may read a spreadsheet send `reading` events. */
  openDatabase(run: string, path: string): Promise<Wire.Database>
  openSample(name: Wire.SampleName): Promise<Wire.Database>
  /** Ends the database's runs. It is not opened again at the next start. */
  closeDatabase(database: string): Promise<void>
  answerOffer(database: string, accept: boolean): Promise<void>
  /** Rejects when counting fails or takes too long. */
  countRows(database: string, table: string): Promise<number>

  /** Returns the paths that are spreadsheets. */
  spreadsheets(paths: string[]): Promise<string[]>
  /** What is remembered for a database or spreadsheet, with further spreadsheets added. */
  importOf(path: string, further: string[]): Promise<Wire.Import>
  preview(run: string, wanted: Wire.Import): Promise<Wire.FilePreview[]>
  /** Remembers the files and their corrections, and opens the whole anew. */
  openImport(run: string, wanted: Wire.Import): Promise<Wire.Database>
  /** Remembers all that is to be joined to a database, in place of what was, and opens the whole anew. */
  join(run: string, path: string, others: string[]): Promise<Wire.Database>
  /** Reads again the spreadsheets that have changed. Gives null if none has. */
  reread(job: Wire.Job): Promise<Wire.Database | null>
  readConnection(link: string): Promise<Wire.ServerConnection>
  /** With `save`, a password that works goes into the keyring. */
  testConnection(run: string, connection: Wire.ServerConnection, save: boolean): Promise<Wire.ConnectionTest>

  /** Lets the built-in model read the database's prompt ahead of a question. Other models are left alone. */
  warm(job: Wire.Job): Promise<void>
  /** Starts a run, whose events follow. */
  ask(request: Wire.Request): Promise<void>
  /** Starts the run of a goal. Each question that it asks is a run of its own, with this one as parent. */
  investigate(request: Wire.Request): Promise<void>
  /** The page's first call. Gives the questions that were under way before a reload, and ends all other work. */
  rejoin(): Promise<Wire.Ongoing>
  /** Works an answer out again. It sends no events, and `stop` ends it. */
  doubleCheck(request: Wire.Request, given: Wire.Given): Promise<Wire.DoubleCheck>
  /** Lets the model take a note on the answer of a run that has ended. A new question cuts it short. */
  learn(request: Wire.Request, answered: string): Promise<Wire.Learnt>
  markRight(request: Wire.Request, given: Wire.Given): Promise<void>
  /** Gives the question to ask in the answer's place. */
  markWrong(request: Wire.Request, given: Wire.Given, fault: string): Promise<string>
  /** Stops a run at any moment, even before its `ask` has arrived. The run still sends its `end`. */
  stop(run: string): Promise<void>

  /** Lists the conversations that have every word of the search, the latest first. */
  conversations(database: string, search: string): Promise<Wire.StoredConversation[]>
  /** A goal comes before the questions that were asked for it. */
  turns(conversation: string): Promise<Wire.StoredTurn[]>
  renameConversation(conversation: string, title: string): Promise<void>
  deleteConversation(conversation: string): Promise<void>

  /** There is always at least one board. */
  boards(database: string): Promise<Wire.BoardLayout[]>
  /** Adds a board that has no id. It gives the board's id, and refreshes no tile. */
  saveBoard(database: string, board: Wire.BoardLayout): Promise<string>
  deleteBoard(job: Wire.Job, board: string): Promise<void>
  /** Adds a board made from the definitions, and gives its id. Its tiles have yet to run. */
  draftReview(job: Wire.Job): Promise<string>
  exportBoard(job: Wire.Job, board: string, format: Wire.ReportFormat): Promise<Wire.Saved>
  /** An empty password keeps the one that is saved. */
  schedule(job: Wire.Job, board: string, schedule: Wire.Schedule, password: string): Promise<void>
  unschedule(job: Wire.Job, board: string): Promise<void>
  /** Shows the system's dialog. It rejects in a browser. */
  chooseReportFolder(board: string): Promise<void>

  /** Gives the tiles of all the database's boards. */
  board(database: string): Promise<Wire.Tile[]>
  /** With an empty board, it pins to the first. */
  pinTo(job: Wire.Job, answered: string, board: string): Promise<Wire.Tile>
  setTile(tile: string, choices: Wire.TileChoices): Promise<void>
  /** Runs a tile again. If its query fails the call does not reject: the reason is in the tile's `failure`. */
  refresh(job: Wire.Job, tile: string): Promise<Wire.Tile>
  renameTile(tile: string, title: string): Promise<void>
  /** Stores how the tile's dates move. The next refresh follows it. */
  moveDates(tile: string, unit: Wire.DateUnit): Promise<void>
  unpin(tile: string): Promise<void>

  /** Gives at most 500 rows at a time. */
  page(ref: Wire.ResultRef, offset: number, limit: number): Promise<Wire.Page>
  /** Waits for the result's last row. */
  statistics(ref: Wire.ResultRef): Promise<Wire.Statistics>
  /** Draws another chart, and remembers the choice. */
  draw(ref: Wire.ResultRef, wish: Wire.ChartWish): Promise<Wire.Drawing>
  distinct(job: Wire.Job, result: string, column: number): Promise<Wire.Distinct>
  /** Splits the change in a figure, with no model. */
  why(job: Wire.Job, point: Wire.Point): Promise<Wire.Waterfall>
  /** These three make a result, which `closeResult` frees. */
  browse(job: Wire.Job, table: string): Promise<Wire.Result>
  arrange(job: Wire.Job, result: string, arrangement: Wire.Arrangement): Promise<Wire.Result>
  behindCell(job: Wire.Job, result: string, row: number, column: number): Promise<Wire.Result>
  closeResult(ref: Wire.ResultRef): Promise<void>
  content(job: Wire.Job, result: string, row: number, column: number): Promise<Wire.Content>
  /** Gives a range as text for the clipboard. */
  rangeText(ref: Wire.ResultRef, range: Wire.Range): Promise<string>
  /** These three ask the user where to save. An export sends `progress` events. */
  export(job: Wire.Job, wanted: Wire.Export): Promise<Wire.Saved>
  saveFile(title: string, ending: string, base64: string): Promise<Wire.Saved>
  saveProblemReport(): Promise<Wire.Saved>

  /** Proposes how to compare two tables. A request with a pairing then compares them. */
  proposePairing(job: Wire.Job, left: string, right: string): Promise<Wire.Pairing>
  /** Makes a result of the rows behind one line of a bridge. */
  reconciledRows(job: Wire.Job, wanted: Wire.Reconciling, line: Wire.LineClass): Promise<Wire.Result>
  exportReconciliation(job: Wire.Job, wanted: Wire.Reconciling): Promise<Wire.Saved>

  notes(database: string): Promise<Wire.Notes>
  /** Adds a note that has no id. A note that has one is reworded and confirmed. */
  saveNote(database: string, note: Wire.Note): Promise<Wire.Notes>
  deleteNote(database: string, note: string): Promise<Wire.Notes>
  privacy(database: string): Promise<Wire.PrivacyReview>
  /** Settles every doubt. It also stops the database's runs, which began under the old choices. */
  setPrivacy(database: string, choice: Wire.PrivacyChoice): Promise<Wire.PrivacyReview>

  definitions(database: string): Promise<Wire.Definitions>
  /** These four change the definitions. They reject a change that would break one. */
  define(database: string, change: Wire.DefinitionChange): Promise<Wire.Definitions>
  accept(database: string, proposal: Wire.AnswerProposal): Promise<Wire.Definitions>
  importDefinitions(database: string, text: string): Promise<Wire.Definitions>
  undoDefinition(database: string): Promise<Wire.Definitions>
  exportDefinitions(database: string): Promise<Wire.Saved>
  /** Says what a change would do to the figures, and saves nothing. */
  propose(job: Wire.Job, change: Wire.DefinitionChange): Promise<Wire.Proposal>
  metricToday(job: Wire.Job, metric: string): Promise<string>
  /** Looks the data over with no model. It sends `finding` events, and then gives them all. */
  review(job: Wire.Job): Promise<Wire.ReviewFinding[]>
  suggestMetrics(job: Wire.Job): Promise<Wire.Suggested>
  /** Makes a metric of a column of a query, and saves nothing. */
  draftMetric(database: string, sql: string, column: number, name: string): Promise<Wire.Metric>
  /** Writes the SQL for what a form's menus say. */
  compose(database: string, pick: Wire.MenuPick): Promise<string>
  /** Lists the commonest values of table.column. */
  columnValues(database: string, column: string): Promise<string[]>

  copyStatus(database: string): Promise<Wire.CopyStatus>
  /** Ends the making of a database's fast copy. With `keep`, it then begins anew. */
  keepCopy(database: string, keep: boolean): Promise<void>
  copies(): Promise<Wire.Copies>
  /** Also deletes the copies that the settings no longer allow. */
  setCopies(settings: Wire.CopySettings): Promise<Wire.Copies>
  removeCopy(copy: string): Promise<Wire.Copies>

  /** May take a few seconds when the keyring is locked. */
  settings(): Promise<Wire.Settings>
  saveSettings(change: Wire.SettingsChange): Promise<Wire.Settings>
  forgetKey(provider: Wire.ProviderId): Promise<Wire.Settings>
  listModels(connection: Wire.Connection): Promise<Wire.ModelChoice[]>
  /** The first release's test, which cannot be stopped. */
  testModel(connection: Wire.Connection): Promise<Wire.TestOutcome>
  /** Finds out whether a model answers and calls tools. `stop` ends it. */
  tryModel(run: string, connection: Wire.Connection): Promise<Wire.TestOutcome>
  builtinStatus(): Promise<Wire.BuiltinStatus>
  /** Downloads and starts the built-in model if it is the one in use. Otherwise it stops that model. */
  prepareModel(run: string): Promise<void>
  /** Opens OpenRouter in a browser, and makes it the provider once the user has signed in. */
  signIn(run: string): Promise<void>
}

/** An item of the window's menus. */
export type Command = 'new' | 'open' | 'connect' | 'report' | 'close' | 'settings' | 'board' | 'search'

/** What the window and a browser each do in their own way. */
export interface Host {
  /** Gives the files that the app was started with. */
  launchFiles(): Promise<string[]>
  /** Shows the system's file dialog. Empty when it is cancelled. */
  pickFiles(): Promise<string[]>
  /** Gives the path at which the app finds a file that was picked or dropped. A browser uploads it first. */
  locate(path: string): Promise<string>
  /** Asks for the path of a file that is to be used in place. It is null in a browser, which reveals no paths. */
  pickPath: ((title: string) => Promise<string>) | null
  copyText(text: string): Promise<void>

  /** Gives the function that stops listening. */
  onRunEvent(listener: (event: Wire.RunEvent) => void): () => void
  onCommand(listener: (command: Command) => void): void
  /** Listens for files that are dropped on the window, or handed over by the system. */
  onFiles(listener: (paths: string[]) => void): void
  /** The listener is called if the app behind the page has gone, after which no run will end. */
  onLost(listener: (problem: Wire.Problem) => void): void
}

export type Backend = Bridge & Host

/** Completes `own`: any method that it lacks calls the Go method of the same name, with a capital first letter. */
export function withBridge<Own extends Partial<Backend>>(
  own: Own,
  invoke: (method: string, args: unknown[]) => Promise<unknown>,
): Own & Bridge {
  return new Proxy(own as Own & Bridge, {
    get(target, name): unknown {
      if (name in target || typeof name !== 'string') return Reflect.get(target, name)
      return (...args: unknown[]) => invoke(name.charAt(0).toUpperCase() + name.slice(1), args)
    },
  })
}
