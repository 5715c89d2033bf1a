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
    ontoggle: () => void
  }

  let { table, rows, expanded, ontoggle }: Props = $props()
</script>

<button aria-expanded={expanded} onclick={ontoggle}>
  <ChevronRight size={14} />
  <span class="name one-line" title={table.name}>{table.name}</span>
  {#if table.error}
    <span class="count unreadable">Can’t be read</span>
  {:else if rows === null}
    <span class="count" title="Counting these rows failed or took too long">Not counted</span>
  {:else if rows !== undefined}
    <span class="count">{rows.toLocaleString(locale)}<span class="screen-reader-only">rows</span></span>
  {/if}
</button>

{#if expanded}
  <div class="details">
    {#if table.error}
      <p>{table.error}</p>
    {:else}
      {#if table.view}<p>Worked out from other tables</p>{/if}
      <ColumnList {table} />
    {/if}
  </div>
{/if}

<style>
  button {
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    height: 30px;
    padding: 0 10px 0 7px;
    border-radius: 7px;
    outline-offset: -2px;
    color: var(--text-quiet);
    font-size: 13px;
  }

  button:hover {
    background: var(--hover);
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
