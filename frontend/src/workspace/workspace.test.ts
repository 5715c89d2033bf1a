import { expect, test } from 'vitest'
import { Runs } from '../conversation/runs'
import { fakeBackend } from '../testing/backend'
import { database } from '../testing/fixtures'
import { Workspace } from './workspace.svelte'

function setUp() {
  const backend = fakeBackend()
  return { backend, workspace: new Workspace(backend, new Runs(backend)) }
}

test('a bad file among good ones is reported, and the others open', async () => {
  const { backend, workspace } = setUp()
  backend.openDatabase.mockRejectedValueOnce({ kind: 'bad_file', message: 'Not a database.' })
  await workspace.openFiles(['C:\\files\\notes.txt', 'a.db', 'b.db'])

  expect(workspace.failure).toEqual({ title: 'Could not open “notes.txt”', message: 'Not a database.' })
  expect(workspace.databases).toHaveLength(2)
  expect(workspace.current?.database.name).toBe('b.db')
})

test('a file that is already open keeps its conversations, and takes any new caution', async () => {
  const { backend, workspace } = setUp()
  await workspace.openFiles(['a.db'])
  workspace.current?.conversation.ask('How many?')
  await workspace.openFiles(['b.db'])
  backend.openDatabase.mockResolvedValueOnce({ ...database('a.db'), id: 'again', caution: 'Rows may be missing.' })
  await workspace.openFiles(['a.db'])

  expect(workspace.current?.conversation.title).toBe('How many?')
  expect(workspace.current?.database).toEqual({ ...database('a.db'), caution: 'Rows may be missing.' })
  expect(backend.closeDatabase.mock.calls).toEqual([['again']])
})

test('a cancelled file dialog opens nothing', async () => {
  const { backend, workspace } = setUp()
  await workspace.pickFile()
  expect(backend.openDatabase).not.toHaveBeenCalled()
})

test('a remembered server that refuses its password opens the form', async () => {
  const { backend, workspace } = setUp()
  backend.openDatabase.mockRejectedValueOnce({ kind: 'wrong_password', message: 'No.' })
  await workspace.reopen('mysql://ann@db:3306/shop', 'shop on db')

  expect(backend.readConnection.mock.calls).toEqual([['mysql://ann@db:3306/shop']])
  expect(workspace.connecting?.needsPassword).toBe(true)
  expect(workspace.failure).toBeUndefined()
})

test('a password in an address is not shown in a failure', async () => {
  const { backend, workspace } = setUp()
  backend.openDatabase.mockRejectedValueOnce({ kind: 'no_connection', message: 'No.' })
  await workspace.openFiles(['mysql://ann:hu/sh@db/shop?password=a@hush'])
  expect(workspace.failure?.title).toBe('Could not open the database')
})
