<script lang="ts">
  import type { Series } from '../bridge/types'
  import { exactText, formatCell } from '../values/cells'
  import { decimalsFor } from '../values/numbers'

  /** `lit` names the series to light up. */
  let { series, lit }: { series: Series[]; lit: (string | undefined)[] } = $props()
</script>

<dl>
  {#each series as { name, values }, index (index)}
    {const [cell] = $derived(values)}
    {#if cell}
      <div>
        <dt>{name}</dt>
        <dd class={[cell.kind, { lit: lit.includes(name) }]} title={exactText(cell)}>{formatCell(cell, decimalsFor(values))}</dd>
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

  dd {
    color: var(--accent-text);
    font-size: 36px;
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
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
