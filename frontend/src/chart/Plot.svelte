<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity'
  import type { Chart } from '../bridge/types'
  import { kinds } from './kinds'
  import { readPalette } from './palette'
  import { coloursOf, heightOf, keyOf, titleOf, type Pointed } from './shape'

  /** `onbehind` is given what is clicked. */
  let { chart, totals, onbehind }: { chart: Chart; totals: boolean[]; onbehind: (point: Pointed) => void } = $props()

  const dark = new MediaQuery('prefers-color-scheme: dark')
  const palette = $derived(readPalette(document.body, dark.current))
  const title = $derived(titleOf(chart))
</script>

<figure>
  <figcaption>
    <strong>{title}</strong>
    {#if keyOf(chart).length > 0}
      <ul class="plain-list" aria-label="Colours">
        {#each keyOf(chart) as name, index (index)}
          <li><span class="swatch" style:background={coloursOf(chart, palette)[index]}></span>{name}</li>
        {/each}
      </ul>
    {/if}
  </figcaption>
  <div
    role="img"
    aria-label="{kinds[chart.kind].name}: {title}. The table below holds its figures."
    style:height="{heightOf(chart)}px"
  >
    {#await import('./draw') then { drawChart }}
      <div class="drawing" {@attach (element) => drawChart(element, chart, palette, totals, onbehind)}></div>
    {:catch}
      <p>The chart could not be drawn.</p>
    {/await}
  </div>
  {#if chart.note}<p>{chart.note}</p>{/if}
</figure>

<style>
  figure {
    padding: 14px 16px 12px;
  }

  figcaption,
  ul {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 2px 16px;
    font-size: 13px;
  }

  figcaption {
    flex-direction: column;
    margin-bottom: 4px;
  }

  strong {
    padding-right: var(--chooser-width, 0);
    font-weight: 600;
  }

  ul {
    justify-content: start;
    color: var(--text-soft);
  }

  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .drawing {
    height: 100%;
  }

  p {
    margin-top: 6px;
    color: var(--text-quiet);
    font-size: 12px;
  }

  figure :global {
    .swatch {
      width: 9px;
      height: 9px;
      border-radius: 3px;
    }

    .tooltip {
      display: grid;
      grid-template-columns: auto 1fr auto;
      align-items: center;
      gap: 2px 8px;
      max-width: 320px;
      color: var(--text);
      font: 13px/1.5 var(--font);
      white-space: normal;
    }

    .tooltip .label {
      grid-column: 1 / -1;
      font-weight: 600;
    }

    .tooltip .value {
      padding-left: 10px;
      font-variant-numeric: tabular-nums;
      text-align: end;
    }
  }
</style>
