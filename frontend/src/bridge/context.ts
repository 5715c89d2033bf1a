import { getContext } from 'svelte'
import type { Backend } from './backend'

const key = Symbol('backend')

/** The `context` to mount with, so that any component can call `getBackend`. */
export function backendContext(backend: Backend): Map<symbol, Backend> {
  return new Map([[key, backend]])
}

export function getBackend(): Backend {
  return getContext<Backend>(key)
}
