<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { Database, Table } from '../bridge/types'
  import { locale } from '../values/locale'
  import { countTables } from './describe'

  let { database, onbrowse }: { database: Database; onbrowse: (table: Table) => void } = $props()

  const backend = getBackend()
  const main = $derived(database.main.flatMap((name) => database.tables.find((table) => table.name === name) ?? []))
</script>

<p>
  {database.name} has {countTables(database.tables)}{main.length === 0
    ? '.'
    : database.tables.length > main.length
      ? ', among them:'
      : ':'}
</p>
<ul class="plain-list" aria-label="What it holds">
  {#each main as table (table)}
    <li>
      <button title="Look at {table.name}" onclick={() => onbrowse(table)}>
        {table.name}
        {#await backend.countRows(database.id, table.name).catch(() => undefined) then rows}
          <span class="aside">{rows?.toLocaleString(locale)}</span>
        {/await}
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 6px;
    margin-top: 10px;
  }

  button {
    padding: 3px 11px;
    border-radius: 14px;
    background: var(--panel);
    color: var(--text);
    font-size: 13px;
  }

  button:hover {
    background: var(--accent-wash);
  }
</style>
