import type { Note } from '../bridge/types'

interface Kind {
  kind: Note['kind']
  heading: string
  /** Shown while there is no note of the kind. */
  hint: string
  /** The label of the button that adds one. Examples have no button, since they come only from answers. */
  add?: string
  /** The names of the form's fields. */
  subject?: string
  text: string
}

export const kinds: Kind[] = [
  {
    kind: 'note',
    heading: 'Notes',
    hint: 'Something to bear in mind, such as “The shop was closed in August”.',
    add: 'Add a note',
    text: 'Note',
  },
  {
    kind: 'term',
    heading: 'Business terms',
    hint: 'What your own words mean, such as “active customer”.',
    add: 'Add a term',
    subject: 'Term',
    text: 'Meaning',
  },
  {
    kind: 'description',
    heading: 'Tables and columns',
    hint: 'What a table or a column holds, where its name does not say.',
    add: 'Describe one',
    subject: 'Table or column',
    text: 'Description',
  },
  {
    kind: 'example',
    heading: 'Confirmed answers',
    hint: 'Mark an answer as right to keep it here.',
    subject: 'Question',
    text: 'SQL',
  },
]
