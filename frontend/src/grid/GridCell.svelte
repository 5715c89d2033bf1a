<script lang="ts">
  import type { Cell } from '../bridge/types'
  import { exactText, formatCell } from '../values/cells'
  import type { ColumnLayout } from './columns'

  interface Props {
    id: string
    /** Undefined while the row is being fetched. */
    cell: Cell | undefined
    column: ColumnLayout | undefined
    index: number
    start: number
    size: number
    active: boolean
    lit: boolean
    onpoint: () => void
  }

  let { id, cell, column, index, start, size, active, lit, onpoint }: Props = $props()

  // More than any column is wide enough to show.
  const MOST_CHARACTERS = 300
</script>

<!-- svelte-ignore a11y_interactive_supports_focus (the grid keeps the focus and names its active cell) -->
<div
  {id}
  class={['one-line', cell?.kind ?? 'pending', { end: column?.alignEnd, active, lit }]}
  role="gridcell"
  aria-colindex={index + 1}
  title={cell && exactText(cell)}
  style:left="{start}px"
  style:width="{size}px"
  onpointerdown={onpoint}
>
  {cell && column ? formatCell(cell, column.decimals).slice(0, MOST_CHARACTERS) : '…'}
</div>

<style>
  div {
    position: absolute;
    top: 0;
    height: 100%;
    padding: 0 16px;
  }

  .end {
    text-align: end;
  }

  .text {
    font-variant-numeric: normal;
  }

  .null,
  .blob,
  .pending {
    color: var(--text-quiet);
    font-size: 12px;
    font-style: italic;
  }

  .lit {
    background: var(--lit);
    font-weight: 600;
  }

  .active {
    box-shadow: inset 0 0 0 2px var(--cursor, transparent);
  }
</style>
