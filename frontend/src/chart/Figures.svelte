<script lang="ts">
  import type { Series } from '../bridge/types'
  import { exactText, formatCell } from '../values/cells'
  import { decimalsFor } from '../values/numbers'

  interface Props {
    series: Series[]
    /** The columns to light up, and those whose rows can be shown. */
    lit: number[]
    totals: boolean[]
    movements: string[]
    onbehind: (column: number) => void
  }

  let { series, lit, totals, movements, onbehind }: Props = $props()
</script>

<dl>
  {#each series as { name, values, column, fraction }, index (index)}
    {const [cell] = $derived(values)}
    {#if cell}
      {const text = $derived(formatCell(cell, decimalsFor(values), fraction))}
      <div>
        <dt>{name}</dt>
        <dd class={[cell.kind, { lit: lit.includes(column) }]} title={exactText(cell)}>
          {#if totals[column]}<button title="Show the rows behind {exactText(cell)}" onclick={() => onbehind(column)}>
              {text}
            </button>{:else}{text}{/if}
        </dd>
        {#if movements[column]}<dd class="aside">{movements[column]}</dd>{/if}
      </div>
    {/if}
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 16px 48px;
    padding: 18px 24px 16px;
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--text-soft);
    font-size: 13px;
    font-weight: 500;
  }

  dt + dd {
    color: var(--accent-text);
    font-size: 36px;
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
  }

  button {
    letter-spacing: inherit;
  }

  button:hover {
    text-decoration: underline dotted;
  }

  .lit {
    border-radius: 6px;
    background: var(--lit);
    box-shadow: 0 0 0 4px var(--lit);
  }

  .null {
    color: var(--text-quiet);
    font-weight: 400;
  }
</style>
