<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import type { Table } from '../bridge/types'
  import { locale } from '../values/locale'
  import ColumnList from './ColumnList.svelte'

  interface Props {
    table: Table
    /** Undefined until counted; null if the table could not be counted. */
    rows: number | null | undefined
    expanded: boolean
    browsed: boolean
    ontoggle: () => void
    onbrowse: () => void
  }

  let { table, rows, expanded, browsed, ontoggle, onbrowse }: Props = $props()
</script>

<div class={['item', { browsed }]}>
  <button class="fold" aria-label="Columns of {table.name}" aria-expanded={expanded} onclick={ontoggle}>
    <ChevronRight size={14} />
  </button>
  <button class="browse" aria-current={browsed} onclick={table.error ? ontoggle : onbrowse}>
    <span class="name one-line" title={table.name}>{table.name}</span>
    {#if table.error}
      <span class="count unreadable">Can’t be read</span>
    {:else if rows === null}
      <span class="count" title="Counting these rows failed, or would take too long">Not counted</span>
    {:else if rows !== undefined}
      <span class="count">{rows.toLocaleString(locale)}<span class="screen-reader-only">rows</span></span>
    {/if}
  </button>
</div>

{#if expanded}
  <div class="details">
    {#if table.error}
      <p>{table.error}</p>
    {:else}
      {#if table.comment}<p>{table.comment}</p>{/if}
      {#if table.source}<p>From {table.file || table.source}</p>{/if}
      {#if table.view}<p>Worked out from other tables</p>{/if}
      <ColumnList {table} />
    {/if}
  </div>
{/if}

<style>
  .item {
    display: flex;
    border-radius: 7px;
    color: var(--text-quiet);
    font-size: 13px;
  }

  .item:hover {
    background: var(--hover);
  }

  .item.browsed {
    background: var(--accent-wash);
  }

  button {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 30px;
    border-radius: 7px;
    outline-offset: -2px;
  }

  .fold {
    padding: 0 6px 0 7px;
  }

  .browse {
    flex: 1;
    min-width: 0;
    padding-right: 10px;
  }

  button[aria-expanded='true'] :global(svg) {
    transform: rotate(90deg);
  }

  .name {
    flex: 1;
    color: var(--text);
  }

  .count {
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  .unreadable {
    color: var(--caution);
  }

  .details {
    margin: 0 0 6px 14px;
    padding: 0 10px 0 12px;
    border-left: 1px solid var(--line-strong);
    font-size: 12px;
  }

  p {
    padding: 3px 0;
    color: var(--text-quiet);
    overflow-wrap: anywhere;
  }
</style>
