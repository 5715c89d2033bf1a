import type { Note } from '../bridge/types'

/** A note as it is being typed. A new description is of the table and the column that are chosen. */
export interface Draft extends Note {
  table: string
  column: string
}

export function choosesSubject({ kind, id }: Draft): boolean {
  return kind === 'description' && !id
}

export function noteOf(draft: Draft): Note {
  const { table, column, ...note } = draft
  return choosesSubject(draft) ? { ...note, subject: [table, column].filter(Boolean).join('.') } : note
}
