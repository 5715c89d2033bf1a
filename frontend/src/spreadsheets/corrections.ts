import type { RowUse, ShownRow, TableChoices, TablePreview } from '../bridge/types'
import type { Importing } from './importing.svelte'

type ByColumn = 'names' | 'readings' | 'fills'

/** The ways in which the user can correct how one table is read. */
export class Corrections {
  readonly #importing: Importing
  readonly #path: string
  readonly #table: TablePreview

  constructor(importing: Importing, path: string, table: TablePreview) {
    this.#importing = importing
    this.#path = path
    this.#table = table
  }

  get choices(): TableChoices {
    return this.#importing.sheet(this.#path, this.#table.key)
  }

  /** The choices about the whole sheet, which may hold other tables too. */
  get ofSheet(): TableChoices {
    return this.#importing.sheet(this.#path, this.#table.sheet)
  }

  set(changes: Partial<TableChoices>): void {
    void this.#importing.correctSheet(this.#path, this.#table.key, changes)
  }

  setOf<Field extends ByColumn>(field: Field, column: string, value: NonNullable<TableChoices[Field]>[string]): void {
    this.set({ [field]: { ...this.choices[field], [column]: value } })
  }

  /** Makes a row data, leaves it out, or begins a table with it. The opposite of an earlier choice takes that back. */
  use({ line, mark }: ShownRow, use: RowUse): void {
    const column = this.#table.left
    const lines = this.ofSheet.lines ?? []
    const earlier = lines.find((choice) => choice.column === column && choice.mark === mark && choice.line === line)
    const others = lines.filter((choice) => choice !== earlier)
    const takesBack = earlier && earlier.use !== 'split' && use !== 'split'
    this.#setOfSheet({ lines: takesBack ? others : [...others, { line, mark, column, use }] })
  }

  /** Begins another table at one of this table's columns. */
  cutAt(column: number): void {
    const starts = this.#importing.previews
      .filter(({ path }) => path === this.#path)
      .flatMap(({ tables }) => tables.filter(({ sheet, left }) => sheet === this.#table.sheet && left > 0))
    this.#setOfSheet({ whole: false, cuts: [...starts.map(({ left }) => left), this.#table.left + column] })
  }

  keepWhole(whole: boolean): void {
    this.#setOfSheet({ whole, cuts: [], lines: this.ofSheet.lines?.filter(({ use }) => use !== 'split') })
  }

  #setOfSheet(changes: Partial<TableChoices>): void {
    void this.#importing.correctSheet(this.#path, this.#table.sheet, changes)
  }
}
