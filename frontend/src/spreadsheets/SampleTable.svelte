<script lang="ts">
  import type { Reading, TablePreview } from '../bridge/types'
  import Select from '../ui/Select.svelte'
  import { isNumber } from '../values/numbers'
  import type { Corrections } from './corrections'

  let { table, corrections }: { table: TablePreview; corrections: Corrections } = $props()

  const readings: { value: Reading; name: string }[] = [
    { value: 'text', name: 'Text' },
    { value: 'point', name: 'Number: 1,234.5' },
    { value: 'comma', name: 'Number: 1.234,5' },
    { value: 'dmy', name: 'Date: day first' },
    { value: 'mdy', name: 'Date: month first' },
    { value: 'hours', name: 'Hours: 7:30 is 7.5' },
  ]
  const isAsked = (name: string) => table.questions.some(({ column }) => column === name)
</script>

<div>
  <table aria-label="First rows of {table.name}">
    <caption class="aside">As it will be read</caption>
    <thead>
      <tr>
        {#each table.columns as { name, key, reading, comment, aside, fills }, place (key || place)}
          <th scope="col">
            {#if aside}
              <p class="one-line" title={name}>{name}</p>
              <p class="aside">Added, so that nothing is lost</p>
            {:else}
              <input
                class="text-input name"
                aria-label="Name of {key}"
                dir="auto"
                value={name}
                onchange={({ currentTarget }) => corrections.setOf('names', key, currentTarget.value)}
              />
              <Select
                small
                aria-label="Read {name} as"
                options={isAsked(name) ? [{ value: '', name: 'Not known yet' }, ...readings] : readings}
                bind:value={
                  () => (isAsked(name) ? '' : reading), (chosen) => corrections.setOf('readings', key, chosen)
                }
              />
              <label class="aside">
                <input
                  type="checkbox"
                  aria-label="Fill {name} down"
                  bind:checked={
                    () => corrections.choices.fills?.[key] ?? fills, (on) => corrections.setOf('fills', key, on)
                  }
                />
                Fill down{comment && ` · ${comment}`}
              </label>
            {/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each table.sample as row, index (index)}
        <tr>
          {#each row as cell, place (place)}
            <td class={['one-line', { end: isNumber(cell) }]}>
              {isAsked(table.columns[place]?.name ?? '') && cell.text ? '?' : cell.text}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    overflow-x: auto;
    border-top: 1px solid var(--line);
  }

  table {
    min-width: 100%;
    border-collapse: collapse;
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }

  caption {
    padding: 6px 14px;
    text-align: start;
  }

  .name {
    height: 28px;
    margin-bottom: 4px;
    font-weight: 600;
  }

  label {
    display: block;
    padding: 4px 2px 0;
  }

  label input {
    vertical-align: -2px;
  }

  th {
    min-width: 172px;
    max-width: 260px;
    padding: 6px 8px 8px;
    background: var(--stripe);
    font-weight: 400;
    text-align: start;
    vertical-align: top;
  }

  th p {
    padding: 0 6px 4px;
  }

  th .one-line {
    font-weight: 600;
  }

  td {
    max-width: 260px;
    height: 27px;
    padding: 0 14px;
    border-top: 1px solid var(--line);
  }

  .end {
    text-align: end;
  }
</style>
