import { getContext, setContext } from 'svelte'
import type { DatabaseDefinitions } from './definitions.svelte'

const key = Symbol('definitions')

type Finder = () => DatabaseDefinitions | undefined

/** Tells the components below how to find the definitions of the database that is shown. */
export function provideDefinitions(find: Finder): void {
  setContext(key, find)
}

/** The same, as a `context` to mount with. */
export function definitionsContext(definitions: DatabaseDefinitions): Map<symbol, Finder> {
  return new Map([[key, () => definitions]])
}

/** The caller must be made anew whenever another database is shown. */
export function getDefinitions(): DatabaseDefinitions {
  const definitions = getContext<Finder>(key)()
  if (!definitions) throw new Error('No database is shown.')
  return definitions
}
