import { vi, type Mock } from 'vitest'
import type { Backend } from '../bridge/backend'
import { database, notes, settings } from './fixtures'

export type FakeBackend = { [Method in keyof Backend]: Mock<Backend[Method]> }

/** A backend on which every call succeeds. */
export function fakeBackend(): FakeBackend {
  return {
    launchFile: vi.fn(() => Promise.resolve('')),
    pickFile: vi.fn(() => Promise.resolve('')),
    openDatabase: vi.fn((path) => Promise.resolve(database(path))),
    openSample: vi.fn(() => Promise.resolve(database('sample.db'))),
    closeDatabase: vi.fn(() => Promise.resolve()),
    countRows: vi.fn(() => Promise.resolve(1234)),
    ask: vi.fn(() => Promise.resolve()),
    doubleCheck: vi.fn<Backend['doubleCheck']>(() => Promise.resolve({ agreement: 'agrees', message: 'The same result.', ways: [], steps: [] })),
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
    privacy: vi.fn<Backend['privacy']>(() => Promise.resolve({ share: 'results', hidden: [] })),
    setPrivacy: vi.fn((_database, privacy) => Promise.resolve(privacy)),
    settings: vi.fn(() => Promise.resolve(settings())),
    saveSettings: vi.fn(() => Promise.resolve(settings())),
    forgetKey: vi.fn(() => Promise.resolve(settings())),
    listModels: vi.fn(() => Promise.resolve([{ id: 'small', name: 'Small' }])),
    testModel: vi.fn(() => Promise.resolve({ calls_tools: true, message: 'The key works.' })),
    copyText: vi.fn(() => Promise.resolve()),
    onRunEvent: vi.fn(),
    onFiles: vi.fn(),
    onLost: vi.fn(),
  }
}
