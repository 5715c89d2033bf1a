<script lang="ts">
  import { untrack } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import type { Table } from '../bridge/types'
  import { VirtualList } from '../ui/virtualList.svelte'
  import { filterTables, tablesFirst } from './describe'
  import type { RowCounts } from './rowCounts.svelte'
  import TableItem from './TableItem.svelte'

  interface Props {
    tables: Table[]
    rowCounts: RowCounts
    browsed?: Table
    onbrowse?: (table: Table) => void
  }

  let { tables, rowCounts, browsed, onbrowse }: Props = $props()

  const MANY_TABLES = 12
  const FOLDED_HEIGHT = 30

  let search = $state('')
  let scroller = $state<HTMLElement | null>(null)
  const expanded = new SvelteSet<string>()
  const matching = $derived(tablesFirst(filterTables(tables, search)))

  const list = new VirtualList(() => {
    const names = matching.map(({ name }) => name)
    return {
      count: names.length,
      getItemKey: (index) => names[index] ?? index,
      getScrollElement: () => scroller,
      estimateSize: () => FOLDED_HEIGHT,
      overscan: 4,
    }
  })

  $effect(() => {
    const readable = list.items.flatMap(({ index }) => matching[index] ?? []).filter(({ error }) => !error)
    untrack(() => rowCounts.want(readable.map(({ name }) => name)))
    return () => rowCounts.want([])
  })

  function toggle(name: string) {
    if (!expanded.delete(name)) expanded.add(name)
  }
</script>

{#if tables.length > MANY_TABLES}
  <div class="search">
    <input
      class="text-input"
      aria-label="Find a table or column"
      placeholder="Find a table or column"
      spellcheck="false"
      bind:value={search}
      oninput={() => scroller?.scrollTo({ top: 0 })}
    />
  </div>
{/if}

<div class="scroller" bind:this={scroller}>
  {#if matching.length === 0}
    <p role="status">{tables.length === 0 ? 'This database has no tables.' : 'No table or column has that name.'}</p>
  {/if}
  <ul class="plain-list" aria-label="Tables" style:height="{list.size}px">
    {#each list.items as { key, index, start } (key)}
      {const table = $derived(matching[index])}
      {#if table}
        <li
          data-index={index}
          aria-posinset={index + 1}
          aria-setsize={matching.length}
          style:top="{start}px"
          {@attach list.measure}
        >
          {#if table.view && !matching[index - 1]?.view}<h3>Views</h3>{/if}
          <TableItem
            {table}
            rows={rowCounts.of(table.name)}
            expanded={expanded.has(table.name)}
            browsed={table === browsed}
            ontoggle={() => toggle(table.name)}
            onbrowse={() => onbrowse?.(table)}
          />
        </li>
      {/if}
    {/each}
  </ul>
</div>

<style>
  h3 {
    padding: 12px 8px 4px;
    color: var(--text-quiet);
    font-size: 12px;
    font-weight: 600;
  }

  .search {
    padding: 0 12px 6px;
  }

  input {
    height: 30px;
    border-color: var(--line);
    font-size: 13px;
  }

  .scroller {
    flex: 1;
    min-height: 0;
    padding: 0 0 8px 10px;
    overflow-y: scroll;
  }

  ul {
    position: relative;
  }

  li {
    position: absolute;
    width: 100%;
  }

  p {
    padding: 4px 10px;
    color: var(--text-quiet);
    font-size: 13px;
  }
</style>
