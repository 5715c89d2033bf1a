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
    selected: boolean
    /** `extend` is for a drag or a shift-click. */
    onpoint: (extend: boolean) => void
    onview: () => void
    onbehind: () => void
  }

  let { id, cell, column, index, start, size, active, lit, selected, onpoint, onview, onbehind }: Props = $props()

  // Long text is cut at a length that is more than any column can show.
  const MOST_CHARACTERS = 300

  const text = $derived(
    cell && column ? formatCell(cell, column.decimals, column.fraction).slice(0, MOST_CHARACTERS) : '…',
  )
</script>

<!-- svelte-ignore a11y_interactive_supports_focus (the grid keeps the focus and names its active cell) -->
<div
  {id}
  class={['one-line', cell?.kind ?? 'pending', { end: column?.alignEnd, active, lit }]}
  role="gridcell"
  aria-selected={selected}
  aria-colindex={index + 1}
  title={cell && exactText(cell)}
  style:left="{start}px"
  style:width="{size}px"
  onpointerdown={({ shiftKey }) => onpoint(shiftKey)}
  onpointerenter={({ buttons }) => buttons === 1 && onpoint(true)}
  ondblclick={onview}
>
  {#if column?.total && cell}
    <button
      tabindex="-1"
      title="Show the rows behind {exactText(cell)}"
      onclick={({ shiftKey }) => shiftKey || onbehind()}
    >
      {text}
    </button>
  {:else if cell?.kind === 'blob'}
    <button tabindex="-1" onclick={onview}>{text}</button>
  {:else}
    {text}
  {/if}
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

  button {
    text-decoration: underline dotted var(--line-strong);
    text-underline-offset: 4px;
  }

  button:hover {
    color: var(--accent-text);
    text-decoration-color: currentColor;
  }

  [aria-selected='true'] {
    background: var(--selected);
  }

  div.lit {
    background: var(--lit);
    font-weight: 600;
  }

  .active {
    box-shadow: inset 0 0 0 2px var(--cursor, transparent);
  }
</style>
