<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round'
  import Link2 from '@lucide/svelte/icons/link-2'
  import type { Table } from '../bridge/types'
  import { linkedTables, plainType } from './describe'

  let { table }: { table: Table } = $props()
</script>

<ul class="plain-list" aria-label="Columns of {table.name}">
  {#each table.columns as column (column)}
    <li>
      <div>
        <span class="one-line" title={column.name}>{column.name}</span>
        {#if column.primary_key}
          <span class="key" role="img" title="Identifies each row"><KeyRound size={11} /></span>
        {/if}
        <span class="type" title={column.type}>{plainType(column.type)}</span>
      </div>
      {#if column.comment}<p class="link">{column.comment}</p>{/if}
      {#each linkedTables(table, column.name) as linked (linked)}
        <div class="link"><Link2 size={11} /><span class="one-line">Links to {linked}</span></div>
      {/each}
    </li>
  {/each}
</ul>

<style>
  li {
    padding: 3px 0;
  }

  div {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .key {
    display: flex;
    color: var(--accent-text);
  }

  .type {
    margin-left: auto;
    white-space: nowrap;
  }

  .type,
  .link {
    color: var(--text-quiet);
    font-size: 11.5px;
  }
</style>
