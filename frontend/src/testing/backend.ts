import { vi, type Mock } from 'vitest'
import type { Backend } from '../bridge/backend'
import { backendContext } from '../bridge/context'
import { definitionsContext } from '../definitions/context'
import { DatabaseDefinitions } from '../definitions/definitions.svelte'
import { database, definitions, notes, privacyReview, settings } from './fixtures'

export type FakeBackend = { [Method in keyof Backend]: Mock<NonNullable<Backend[Method]>> }

const usage = { model_calls: 1, input_tokens: 0, output_tokens: 0, tool_calls: 0, valid_tool_calls: 0 }

/** A backend on which the calls of a plain conversation succeed. */
export function fakeBackend(): FakeBackend {
  return {
    recent: vi.fn(() => Promise.resolve({ files: [], notice: '' })),
    unlist: vi.fn(),
    answerOffer: vi.fn(),
    warm: vi.fn(() => Promise.resolve()),
    conversations: vi.fn(() => Promise.resolve([])),
    turns: vi.fn(),
    renameConversation: vi.fn(),
    deleteConversation: vi.fn(),
    board: vi.fn(() => Promise.resolve([])),
    pinAnswer: vi.fn(),
    refresh: vi.fn(),
    renameTile: vi.fn(),
    moveDates: vi.fn(() => Promise.resolve()),
    unpin: vi.fn(),
    redraw: vi.fn(),
    browse: vi.fn(),
    arrange: vi.fn(),
    behindCell: vi.fn(),
    closeResult: vi.fn(() => Promise.resolve()),
    content: vi.fn(),
    rangeText: vi.fn(),
    export: vi.fn(),
    saveFile: vi.fn(),
    saveProblemReport: vi.fn(() => Promise.resolve({ name: '', link: '', rows: 0, notice: '' })),
    builtinStatus: vi.fn(() => Promise.resolve({ models: [], obstacle: '', download: null })),
    prepareModel: vi.fn(() => Promise.resolve()),
    signIn: vi.fn(),
    pickPath: vi.fn(),
    onCommand: vi.fn(),
    launchFiles: vi.fn(() => Promise.resolve([])),
    pickFiles: vi.fn(() => Promise.resolve([])),
    locate: vi.fn((path) => Promise.resolve(path)),
    spreadsheets: vi.fn(() => Promise.resolve([])),
    importOf: vi.fn(),
    preview: vi.fn(),
    openImport: vi.fn(),
    reread: vi.fn(),
    readConnection: vi.fn(),
    testConnection: vi.fn(),
    openDatabase: vi.fn((_run, path) => Promise.resolve(database(path))),
    openSample: vi.fn(() => Promise.resolve(database('sample.db'))),
    closeDatabase: vi.fn(() => Promise.resolve()),
    countRows: vi.fn(() => Promise.resolve(1234)),
    ask: vi.fn(() => Promise.resolve()),
    doubleCheck: vi.fn<Backend['doubleCheck']>(() =>
      Promise.resolve({ agreement: 'agrees', message: 'The same result.', ways: [], usage, steps: [] }),
    ),
    rejoin: vi.fn(() => Promise.resolve({ databases: [], runs: [] })),
    investigate: vi.fn(() => Promise.resolve()),
    learn: vi.fn(() => Promise.resolve({ note: null, steps: [] })),
    markRight: vi.fn(() => Promise.resolve()),
    markWrong: vi.fn((_request, { question }, fault) => Promise.resolve(`${question} (${fault})`)),
    stop: vi.fn(() => Promise.resolve()),
    page: vi.fn(() => Promise.resolve({ rows: [], total: 0, complete: true, notice: '' })),
    statistics: vi.fn(() => Promise.resolve({ rows: 0, whole: true, columns: [] })),
    notes: vi.fn(() => Promise.resolve(notes())),
    saveNote: vi.fn((_database, note) => Promise.resolve(notes(note))),
    deleteNote: vi.fn(() => Promise.resolve(notes())),
    privacy: vi.fn<Backend['privacy']>(() => Promise.resolve(privacyReview())),
    setPrivacy: vi.fn<Backend['setPrivacy']>((_database, choice) => Promise.resolve(privacyReview(choice))),
    definitions: vi.fn(() => Promise.resolve(definitions())),
    proposePairing: vi.fn(),
    reconciledRows: vi.fn(),
    exportReconciliation: vi.fn(),
    define: vi.fn(),
    accept: vi.fn(),
    importDefinitions: vi.fn(),
    undoDefinition: vi.fn(),
    exportDefinitions: vi.fn(),
    propose: vi.fn(),
    metricToday: vi.fn(),
    review: vi.fn(() => Promise.resolve([])),
    suggestMetrics: vi.fn(),
    draftMetric: vi.fn(),
    compose: vi.fn(),
    columnValues: vi.fn(),
    settings: vi.fn(() => Promise.resolve(settings())),
    saveSettings: vi.fn(() => Promise.resolve(settings())),
    forgetKey: vi.fn(() => Promise.resolve(settings())),
    listModels: vi.fn(() => Promise.resolve([{ id: 'small', name: 'Small' }])),
    testModel: vi.fn(),
    tryModel: vi.fn(() => Promise.resolve({ calls_tools: true, message: 'The key works.' })),
    copyText: vi.fn(() => Promise.resolve()),
    onRunEvent: vi.fn(() => () => undefined),
    onFiles: vi.fn(),
    onLost: vi.fn(),
  }
}

/** The `context` for a component that is shown within a database. */
export function contextWith(backend: Backend, defined = new DatabaseDefinitions('shop', backend, vi.fn())) {
  return new Map<symbol, unknown>([...backendContext(backend), ...definitionsContext(defined)])
}
