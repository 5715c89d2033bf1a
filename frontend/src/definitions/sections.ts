import type { DefinitionFile } from '../bridge/types'
import { findNamed } from './changes'
import type { Editing } from './definitions.svelte'

interface Section {
  heading: string
  /** Shown while it has no definition. */
  hint: string
  /** The label of the button that adds one, and what that opens. */
  add: string
  blank: Editing
}

export const sections: Section[] = [
  {
    heading: 'Metrics',
    hint: 'Your own figures, such as revenue. They are worked out in the same way every time.',
    add: 'Add a metric',
    blank: { kind: 'metric', metric: { name: '' } },
  },
  {
    heading: 'Rows that count',
    hint: 'Rules that every answer follows, such as leaving out test accounts.',
    add: 'Add a rule',
    blank: { kind: 'filter' },
  },
  {
    heading: 'Columns',
    hint: 'Units, spellings that are one value, what codes stand for, and how dates are stored.',
    add: 'Define a column',
    blank: { kind: 'column' },
  },
  {
    heading: 'Links between tables',
    hint: 'Only those that the database does not declare itself.',
    add: 'Add a link',
    blank: { kind: 'join' },
  },
  {
    heading: 'Calendar',
    hint: 'Years start in January, and weeks on Monday.',
    add: 'Set the calendar',
    blank: { kind: 'calendar' },
  },
]

/** Gives the form for the definition at a path of the file. */
export function editingOf(file: DefinitionFile, [top, name = '', key, column]: string[]): Editing {
  switch (top) {
    case 'metrics':
      return { kind: 'metric', metric: findNamed(file.metrics, name) ?? { name }, was: name }
    case 'tables':
      return key === 'always' ? { kind: 'filter', table: name } : { kind: 'column', table: name, column }
    case 'joins':
      return { kind: 'join', was: name }
    default:
      return { kind: 'calendar' }
  }
}
