<script lang="ts">
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { Filter } from '../bridge/types'
  import Select from '../ui/Select.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import TickList from '../ui/TickList.svelte'
  import { locale } from '../values/locale'
  import { periods, rangeText } from './filtering'
  import type { Sheet } from './sheet.svelte'

  /** This offers what suits the filter's column, so wrap it in a key block on that. */
  let { sheet, filter, onchange }: { sheet: Sheet; filter: Filter; onchange: (changed: Partial<Filter>) => void } =
    $props()

  const backend = getBackend()
  const role = $derived(sheet.original.columns[filter.column]?.role)
  const ends = $state({ from: '', to: '' })
</script>

{#if role === 'text' || role === 'label'}
  {#await backend.distinct(sheet.job(), sheet.original.id, filter.column)}
    <Spinner label="Reading the values" />
  {:then { values, is_whole }}
    {#if is_whole}
      <TickList
        label="Values to keep"
        ticks={values.map(({ value, count }) => ({ value: value.text, remark: count.toLocaleString(locale) }))}
        bind:ticked={() => filter.values ?? [], (values) => onchange({ values })}
      />
    {:else}
      <p class="aside">There are too many different values to tick. Type what to find.</p>
    {/if}
  {:catch failure}
    <p class="aside">{toProblem(failure).message}</p>
  {/await}
{:else if role}
  <div>
    {#each ['from', 'to'] as const as end (end)}
      <label>
        {end === 'from' ? 'From' : 'To'}
        <input
          class="text-input"
          placeholder={role === 'time' ? 'A day, month or year' : ''}
          bind:value={() => ends[end], (typed) => ((ends[end] = typed), onchange({ text: rangeText(ends) }))}
        />
      </label>
    {/each}
    {#if role === 'time'}
      <Select
        aria-label="Period"
        options={[{ value: '', name: 'Or a period' }, ...periods]}
        bind:value={() => periods.find(({ value }) => value === filter.text)?.value ?? '', (text) => onchange({ text })}
      />
    {/if}
  </div>
{/if}

<style>
  div {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 12px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }
</style>
