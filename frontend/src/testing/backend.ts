import { vi, type Mock } from 'vitest'
import type { Backend } from '../bridge/types'
import { database, settings } from './fixtures'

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
    doubleCheck: vi.fn<Backend['doubleCheck']>(() => Promise.resolve({ agreement: 'agrees', message: 'The same result.', ways: [] })),
    stop: vi.fn(() => Promise.resolve()),
    page: vi.fn(() => Promise.resolve({ rows: [], total: 0, complete: true, notice: '' })),
    settings: vi.fn(() => Promise.resolve(settings())),
    saveSettings: vi.fn(() => Promise.resolve(settings())),
    forgetKey: vi.fn(() => Promise.resolve(settings())),
    listModels: vi.fn(() => Promise.resolve([{ id: 'small', name: 'Small' }])),
    testModel: vi.fn(() => Promise.resolve({ calls_tools: true, message: 'The key works.' })),
    copyText: vi.fn(() => Promise.resolve()),
    onRunEvent: vi.fn(),
    onFiles: vi.fn(),
  }
}
