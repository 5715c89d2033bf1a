<script lang="ts">
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { Cell, ColumnStatistics, Result, ResultColumn } from '../bridge/types'
  import { formatCell } from '../values/cells'
  import { locale } from '../values/locale'
  import { decimalsFor } from '../values/numbers'
  import { countOf } from '../values/quantities'

  let { database, result }: { database: string; result: Result } = $props()

  const backend = getBackend()
  const measures = [
    'Values',
    'Missing',
    'Different',
    'Lowest',
    'Lower quarter',
    'Middle',
    'Upper quarter',
    'Highest',
    'Average',
    'Commonest',
  ]

  /** Gives one text for each of `measures`. Ids and years get no quartiles or mean, which would be meaningless. */
  function describe(
    { count, missing, distinct, spread, mean, commonest }: ColumnStatistics,
    column: ResultColumn | undefined,
  ): string[] {
    const isMeasure = column?.role === 'measure'
    const decimals = isMeasure ? decimalsFor([...spread, mean]) : null
    const show = (cell: Cell, applies: boolean) =>
      applies && cell.kind !== 'null' ? formatCell(cell, decimals, column?.fraction) : ''
    const repeated = commonest.filter(({ count }) => count > 1).slice(0, 3)
    return [
      count.toLocaleString(locale),
      missing.toLocaleString(locale),
      distinct.toLocaleString(locale),
      ...spread.map((cell, index) => show(cell, isMeasure || index % 4 === 0)),
      show(mean, isMeasure),
      repeated.map(({ value, count }) => `${show(value, true)} (${count.toLocaleString(locale)}×)`).join('\n'),
    ]
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section aria-label="Statistics" tabindex="0" {@attach (section) => section.scrollIntoView({ block: 'nearest' })}>
  {#await backend.statistics({ database, result: result.id })}
    <p class="aside">Reading every row…</p>
  {:then { rows, whole, columns }}
    {const described = columns.map((column, index) => describe(column, result.columns[index]))}
    <table>
      <thead>
        <tr>
          <td class="aside">{whole ? 'All' : 'Only the first'} {countOf(rows, 'row')}</td>
          {#each result.columns as { title }, index (index)}<th scope="col">{title}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each measures as measure, row (measure)}
          {#if described.some((texts) => texts[row])}
            <tr>
              <th scope="row">{measure}</th>
              {#each described as texts, index (index)}<td>{texts[row]}</td>{/each}
            </tr>
          {/if}
        {/each}
      </tbody>
    </table>
  {:catch failure}
    <p class="aside" role="alert">{toProblem(failure).message}</p>
  {/await}
</section>

<style>
  section {
    padding: 10px 16px;
    flex: none;
    max-height: var(--statistics-height, none);
    overflow: auto;
    border-top: 1px solid var(--line);
    background: var(--stripe);
  }

  table {
    border-collapse: collapse;
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    max-width: 260px;
    padding: 2px 0 2px 32px;
    overflow: hidden;
    font-weight: inherit;
    text-align: end;
    text-overflow: ellipsis;
    vertical-align: top;
    white-space: pre;
  }

  thead th {
    font-weight: 600;
  }

  tr > :first-child {
    padding-left: 0;
    color: var(--text-quiet);
    text-align: start;
  }
</style>
