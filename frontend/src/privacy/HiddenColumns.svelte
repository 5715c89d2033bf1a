<script lang="ts">
  import { untrack } from 'svelte'
  import type { ColumnName, TableOutline } from '../bridge/types'
  import { countOf } from '../values/quantities'
  import { isSameColumn } from './privacy.svelte'

  let { tables, hidden = $bindable() }: { tables: TableOutline[]; hidden: ColumnName[] } = $props()

  const MOST_SHOWN = 40

  let search = $state('')

  // The layout follows what was ticked at first, so that nothing moves or vanishes under a click.
  const atFirst = untrack(() => [...hidden])
  const gone = $derived(
    atFirst.filter(
      ({ table, column }) => !tables.some(({ name, columns }) => name === table && columns.includes(column)),
    ),
  )
  const hasTicks = ({ name }: TableOutline) => Number(atFirst.some(({ table }) => table === name))

  const matching = $derived(
    tables
      .toSorted((a, b) => hasTicks(b) - hasTicks(a))
      .map(({ name, columns }) => ({
        table: name,
        columns: columns.filter((column) => `${name}.${column}`.toLowerCase().includes(search.trim().toLowerCase())),
      }))
      .filter(({ columns }) => columns.length > 0),
  )

  const placeOf = (name: ColumnName) => hidden.findIndex((other) => isSameColumn(name, other))

  function toggle(name: ColumnName) {
    const place = placeOf(name)
    hidden = place < 0 ? [...hidden, name] : hidden.toSpliced(place, 1)
  }
</script>

{#snippet tick(name: ColumnName, label: string)}
  <label title={label}>
    <input type="checkbox" checked={placeOf(name) >= 0} onchange={() => toggle(name)} />
    <span class="one-line">{label}</span>
  </label>
{/snippet}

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
      {#each columns as column (column)}{@render tick({ table, column }, column)}{/each}
    </fieldset>
  {:else}
    <p class="aside">No column has that name.</p>
  {/each}
  {#if matching.length > MOST_SHOWN}
    <p class="aside">Type a name to search {countOf(matching.length - MOST_SHOWN, 'more table')}.</p>
  {/if}
  {#if gone.length > 0}
    <fieldset>
      <legend>No longer found. Leave one ticked, and it is hidden if it comes back.</legend>
      {#each gone as name (name)}{@render tick(name, `${name.column} in ${name.table}`)}{/each}
    </fieldset>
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
