<script lang="ts">
  import type { Privacy, Table } from '../bridge/types'
  import { countOf } from '../values/quantities'

  let { tables, hidden = $bindable() }: { tables: Table[]; hidden: Privacy['hidden'] } = $props()

  const MOST_SHOWN = 40

  let search = $state('')

  const matching = $derived(
    tables
      .map(({ name, columns }) => ({
        table: name,
        columns: columns
          .map((column) => column.name)
          .filter((column) => `${name}.${column}`.toLowerCase().includes(search.trim().toLowerCase())),
      }))
      .filter(({ columns }) => columns.length > 0),
  )

  const placeOf = (table: string, column: string) =>
    hidden.findIndex((other) => other.table === table && other.column === column)

  function toggle(table: string, column: string) {
    const place = placeOf(table, column)
    hidden = place < 0 ? [...hidden, { table, column }] : hidden.toSpliced(place, 1)
  }
</script>

<section aria-label="Hidden columns">
  <h3>Hidden columns{hidden.length > 0 ? ` (${hidden.length})` : ''}</h3>
  <p class="aside">
    The model learns nothing of a ticked column, and no answer can use it. If another column holds a copy, tick that
    too.
  </p>
  <input class="text-input" type="search" aria-label="Find a column" placeholder="Find a column" bind:value={search} />
  {#each matching.slice(0, MOST_SHOWN) as { table, columns } (table)}
    <fieldset>
      <legend>{table}</legend>
      {#each columns as column (column)}
        <label title={column}>
          <input type="checkbox" checked={placeOf(table, column) >= 0} onchange={() => toggle(table, column)} />
          <span class="one-line">{column}</span>
        </label>
      {/each}
    </fieldset>
  {:else}
    <p class="aside">No column has that name.</p>
  {/each}
  {#if matching.length > MOST_SHOWN}
    <p class="aside">Type a name to search {countOf(matching.length - MOST_SHOWN, 'more table')}.</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    gap: 8px;
  }

  h3 {
    margin-bottom: -6px;
    font-size: 13px;
    font-weight: 600;
  }

  fieldset {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 2px 12px;
    padding: 2px 0 4px;
  }

  legend {
    color: var(--text-soft);
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
    font-size: 13px;
  }
</style>
