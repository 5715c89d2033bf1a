import type { DefinitionChange, DefinitionFile } from '../bridge/types'

/** A change that takes out some paths, and then sets part of a file. */
export function changeOf(set: Partial<DefinitionFile>, remove: string[][] = []): DefinitionChange {
  return { remove, set: { calendar: {}, tables: null, joins: null, metrics: null, reviewed: null, ...set } }
}

/** Names in definitions are compared without regard to letter case. */
export const isSameName = (name: string) => (other: string) => other.toLowerCase() === name.toLowerCase()

export const findNamed = <Named extends { name: string }>(all: Named[] | null | undefined, name: string) =>
  all?.find((one) => isSameName(name)(one.name))
