<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { Chart, ChartKind, Place, Result, Warning } from '../bridge/types'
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
    /** Set for a tile, which has no frame and shows no table under a chart. */
    bare?: boolean
  }

  let { database, title, result, chart = $bindable(), warnings = [], lit = [], bare = false }: Props = $props()

  const backend = getBackend()
  const redrawing = new Task()
  let table: ResultTable

  const totals = $derived(result.columns.map(({ total }) => total))
  const plot = $derived(chart && chart.kind !== 'figure' ? chart : undefined)
  const figuresShowAll = $derived(
    chart?.kind === 'figure' && result.preview.total === 1 && result.columns.length <= chart.series.length,
  )
  const choices = $derived(result.kinds.filter((kind) => kind !== 'figure'))

  const redraw = (kind: ChartKind | 'none') =>
    redrawing.run(async () => (chart = await backend.redraw({ database, result: result.id }, kind)))
</script>

<div
  class={['result', { card: !bare, snug: figuresShowAll && !bare }]}
  style:--chooser-width="{choices.length * 30 + 30}px"
>
  {#if choices.length > 0}
    <div class={['chooser', { over: plot }]}>
      <KindChooser {choices} chosen={plot?.kind ?? 'none'} onchoose={redraw} />
    </div>
  {/if}
  {#if redrawing.failure}<Notice tone="caution" message={redrawing.failure} />{/if}
  {#if plot}
    <Plot chart={plot} {totals} onbehind={(place) => table.showBehind(place)} />
  {:else if chart}
    <Figures
      series={chart.series}
      lit={lit.map(({ column }) => column)}
      {totals}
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
