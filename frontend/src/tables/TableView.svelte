<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { Table } from '../bridge/types'
  import Loaded from '../grid/Loaded.svelte'
  import { countOf } from '../values/quantities'

  /** The view keeps the table that it was created with, so wrap it in a key block on the table. */
  let { database, table }: { database: string; table: Table } = $props()

  const backend = getBackend()
</script>

<header class="page-heading">
  <h1 class="one-line">{table.name}</h1>
  <p class="aside">
    {countOf(table.columns.length, 'column')}. {table.costly
      ? 'To spare the server, at most the first 10,000 rows are fetched. '
      : ''}Nothing here is sent to a model.
  </p>
</header>
<div><Loaded {database} title={table.name} read={(job) => backend.browse(job, table.name)} fill summarised /></div>

<style>
  div {
    --statistics-height: 30vh;

    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    padding: 0 var(--gutter) 20px;
  }
</style>
