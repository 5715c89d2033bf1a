<script lang="ts">
  import type { Reading, TablePreview } from '../bridge/types'
  import Select from '../ui/Select.svelte'
  import { isNumber } from '../values/numbers'

  let { table, onread }: { table: TablePreview; onread: (column: string, reading: Reading) => void } = $props()

  const readings: { value: Reading; name: string }[] = [
    { value: 'text', name: 'Text' },
    { value: 'point', name: 'Number: 1,234.5' },
    { value: 'comma', name: 'Number: 1.234,5' },
    { value: 'dmy', name: 'Date: day first' },
    { value: 'mdy', name: 'Date: month first' },
  ]
  const isAsked = (name: string) => table.questions.some(({ column }) => column === name)
</script>

<div>
  <table aria-label="First rows of {table.name}">
    <thead>
      <tr>
        {#each table.columns as { name, reading, comment, aside } (name)}
          <th scope="col">
            <p class="one-line" title={name}>{name} <span class="aside">{aside ? '' : comment}</span></p>
            {#if aside}
              <p class="aside">Added, so that nothing is lost</p>
            {:else}
              <Select
                aria-label="Read {name} as"
                options={isAsked(name) ? [{ value: '', name: 'Not known yet' }, ...readings] : readings}
                bind:value={() => (isAsked(name) ? '' : reading), (chosen) => onread(name, chosen)}
              />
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
