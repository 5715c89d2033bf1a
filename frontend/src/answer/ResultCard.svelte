<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { Chart, ChartWish, Place, Result, Warning } from '../bridge/types'
  import ColumnPicker from '../chart/ColumnPicker.svelte'
  import Figures from '../chart/Figures.svelte'
  import KindChooser from '../chart/KindChooser.svelte'
  import Plot from '../chart/Plot.svelte'
  import ResultTable from '../grid/ResultTable.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'

  interface Props {
    database: string
    title: string
    result: Result
    chart: Chart | null
    /** These warnings are printed under the chart when it is saved as a picture. */
    warnings?: Warning[]
    lit?: Place[]
    /** These say for each column how a headline figure has moved. */
    movements?: string[]
    /** Set if the figures are the user's metrics, whose change can be explained though no rows stand behind them. */
    fromMetrics?: boolean
    /** Set for a tile, which has no frame and shows no table under a chart. */
    bare?: boolean
  }

  let {
    database,
    title,
    result,
    chart = $bindable(),
    warnings = [],
    lit = [],
    movements = [],
    fromMetrics = false,
    bare = false,
  }: Props = $props()

  const backend = getBackend()
  const redrawing = new Task()
  let table: ResultTable

  const totals = $derived(result.columns.map(({ total }) => total))
  const plot = $derived(chart && chart.kind !== 'figure' ? chart : undefined)
  const figuresShowAll = $derived(
    chart?.kind === 'figure' && result.preview.total === 1 && result.columns.length <= chart.series.length,
  )
  let kinds = $derived(result.kinds)
  const choices = $derived(kinds.filter((kind) => kind !== 'figure'))

  const draw = (wish: ChartWish) =>
    redrawing.run(async () => ({ chart, kinds } = await backend.draw({ database, result: result.id }, wish)))
</script>

<div
  class={['result', { card: !bare, snug: figuresShowAll && !bare }]}
  style:--chooser-width="{choices.length * 30 + 66}px"
>
  {#if choices.length > 0}
    <div class={['chooser', { over: plot }]}>
      <ColumnPicker columns={result.columns} {chart} onpick={(picks) => draw({ kind: '', picks })} />
      <KindChooser {choices} chosen={plot?.kind ?? 'none'} onchoose={(kind) => draw({ kind, picks: chart?.picks })} />
    </div>
  {/if}
  {#if redrawing.failure}<Notice tone="caution" message={redrawing.failure} />{/if}
  {#if plot}
    <Plot chart={plot} {totals} onbehind={(point) => table.showBehind(point)} />
  {:else if chart}
    <Figures
      series={chart.series}
      lit={lit.map(({ column }) => column)}
      {totals}
      {movements}
      onbehind={(column) => table.showBehind({ row: 0, column })}
    />
  {/if}
  {const folded = $derived(figuresShowAll || (bare && !!plot))}
  <div class={{ below: !folded && (chart || choices.length > 0 || bare) }}>
    <ResultTable
      bind:this={table}
      {database}
      {title}
      {result}
      {lit}
      {folded}
      explains={result.columns.some(({ role, total }) => role === 'measure' && (total || fromMetrics))}
      picture={plot && { chart: plot, warnings }}
    />
  </div>
</div>

<style>
  .result {
    position: relative;
  }

  .snug {
    justify-self: start;
    min-width: 220px;
    max-width: 100%;
  }

  .chooser {
    display: flex;
    justify-content: end;
    padding: 6px 8px;
  }

  .over {
    position: absolute;
    z-index: 1;
    top: 2px;
    right: 0;
  }

  .below {
    border-top: 1px solid var(--line);
  }
</style>
