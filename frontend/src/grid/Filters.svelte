<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import type { Filter } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Select from '../ui/Select.svelte'
  import FilterChoices from './FilterChoices.svelte'
  import { exampleFor } from './filtering'
  import type { Sheet } from './sheet.svelte'

  let { sheet }: { sheet: Sheet } = $props()

  const PAUSE_MS = 250

  const options = $derived(
    ['Any column', ...sheet.original.columns.map(({ title }) => title)].map((name, index) => ({
      name,
      value: String(index - 1),
    })),
  )
  let pause: ReturnType<typeof setTimeout>

  function applySoon() {
    clearTimeout(pause)
    pause = setTimeout(() => sheet.arrange(), PAUSE_MS)
  }

  $effect(() => () => clearTimeout(pause))

  function change(filter: Filter, changed: Partial<Filter>) {
    Object.assign(filter, changed)
    applySoon()
  }

  function remove(index: number) {
    sheet.filters.splice(index, 1)
    void sheet.arrange()
  }
</script>

<div class="filters" oninput={applySoon}>
  {#each sheet.filters as filter, index (filter)}
    <Select
      aria-label="Column to filter"
      {options}
      bind:value={
        () => String(filter.column), (value) => Object.assign(filter, { column: Number(value), values: undefined })
      }
    />
    <input
      class="text-input"
      aria-label="Filter"
      placeholder={exampleFor(sheet.original.columns[filter.column])}
      bind:value={filter.text}
      {@attach (field) => field.focus()}
    />
    <Button
      size="icon"
      variant="quiet"
      aria-label="Add a filter"
      title="Add a filter"
      onclick={() => sheet.filters.push({ column: -1, text: '' })}
    >
      <Plus size={15} />
    </Button>
    <Button
      size="icon"
      variant="quiet"
      aria-label="Remove this filter"
      title="Remove this filter"
      onclick={() => remove(index)}
    >
      <X size={15} />
    </Button>
    {#if filter.column >= 0}
      <div class="whole">
        {#key filter.column}<FilterChoices {sheet} {filter} onchange={(changed) => change(filter, changed)} />{/key}
      </div>
    {/if}
  {/each}
  {#if sheet.failure}<p class="whole failure" role="status">{sheet.failure} The rows are not filtered.</p>{/if}
</div>

<style>
  .filters {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) auto auto;
    align-items: center;
    gap: 6px;
    padding: 8px 8px 8px 12px;
    border-bottom: 1px solid var(--line);
    font-size: 13px;
  }

  .whole {
    grid-column: 1 / -1;
  }

  .failure {
    color: var(--caution);
  }
</style>
