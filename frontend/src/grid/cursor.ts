import { VISIBLE_ROWS } from './rowScroll.svelte'

export interface Cursor {
  row: number
  column: number
}

type Key = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey'>

/** Where a key takes the cursor, as in a spreadsheet; undefined for a key that does not move it. */
export function moveCursor({ row, column }: Cursor, { key, ctrlKey, metaKey }: Key, last: Cursor): Cursor | undefined {
  const far = ctrlKey || metaKey
  const stride = far ? Infinity : 1
  const moves: Record<string, [down: number, across: number]> = {
    ArrowUp: [-stride, 0],
    ArrowDown: [stride, 0],
    ArrowLeft: [0, -stride],
    ArrowRight: [0, stride],
    PageUp: [-VISIBLE_ROWS, 0],
    PageDown: [VISIBLE_ROWS, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  }
  const move = moves[key]
  return move && { row: within(row + move[0], last.row), column: within(column + move[1], last.column) }
}

function within(index: number, last: number): number {
  return Math.max(0, Math.min(index, last))
}

/** The block of cells between two corners. `end_row` and `end_column` lie just outside it. */
export function blockBetween(a: Cursor, b: Cursor) {
  return {
    row: Math.min(a.row, b.row),
    end_row: Math.max(a.row, b.row) + 1,
    column: Math.min(a.column, b.column),
    end_column: Math.max(a.column, b.column) + 1,
  }
}

export type Block = ReturnType<typeof blockBetween>
