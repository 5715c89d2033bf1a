import type { Backend } from '../../bridge/backend'
import { toProblem } from '../../bridge/problem'
import type { MenuPick } from '../../bridge/types'

export type Test = Pick<MenuPick, 'column' | 'operation' | 'values'>

export const needsValue = ({ operation }: Test) => operation !== 'empty' && operation !== 'filled'

/** The conditions on a table's rows that a form holds: SQL that was there before, and tests chosen from menus. */
export class Conditions {
  kept: string
  tests = $state<Test[]>([])
  sql = $state('')
  /** Says why `sql` does not stand for them yet, or is empty. */
  lack = $state('')

  /** Must be called while a component is being set up. */
  constructor(backend: Backend, database: string, table: () => string, kept = '') {
    this.kept = $state(kept)
    $effect(() => {
      const tests = $state.snapshot(this.tests).map((test) => ({ ...test, table: table() }))
      if (tests.some((test) => needsValue(test) && test.values.includes(''))) {
        this.lack = 'Give each condition its value.'
        return
      }
      let isLatest = true
      this.lack = 'Reading the conditions…'
      tests
        .reduce(
          async (sql, test) => backend.compose(database, { ...test, after: await sql }),
          Promise.resolve(this.kept),
        )
        .then((sql) => isLatest && Object.assign(this, { sql, lack: '' }))
        .catch((failure: unknown) => isLatest && (this.lack = toProblem(failure).message))
      return () => void (isLatest = false)
    })
  }

  reset(kept = ''): void {
    this.kept = kept
    this.tests = []
  }
}
