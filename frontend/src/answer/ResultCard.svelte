<script lang="ts">
  import type { Chart, Place, Result } from '../bridge/types'
  import Figures from '../chart/Figures.svelte'
  import Plot from '../chart/Plot.svelte'
  import ResultTable from '../grid/ResultTable.svelte'

  let { result, chart, lit }: { result: Result; chart: Chart | null; lit: Place[] } = $props()

  const figuresShowAll = $derived(
    chart?.kind === 'figure' && result.preview.total === 1 && result.columns.length <= chart.series.length,
  )
</script>

<div class={['card', { snug: figuresShowAll }]}>
  {#if chart?.kind === 'figure'}
    <Figures series={chart.series} lit={lit.map(({ column }) => result.columns[column]?.title)} />
  {:else if chart}
    <Plot {chart} />
  {/if}
  {#if !figuresShowAll}
    <div class={{ 'below-chart': chart }}><ResultTable {result} {lit} /></div>
  {/if}
</div>

<style>
  .card {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  .snug {
    justify-self: start;
    min-width: 220px;
    max-width: 100%;
  }

  .below-chart {
    border-top: 1px solid var(--line);
  }
</style>
