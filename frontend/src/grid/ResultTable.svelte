<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Place, Result } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import { countOf } from '../values/quantities'
  import Grid from './Grid.svelte'
  import { ResultRows } from './rows.svelte'
  import Statistics from './Statistics.svelte'

  /** Shows the result that it was created with: key it by the result's id. */
  let { result, lit }: { result: Result; lit: Place[] } = $props()

  const backend = getBackend()
  const rows = untrack(() => {
    const { id } = result
    return new ResultRows(result, (offset, limit) => backend.page(id, offset, limit))
  })

  let summarised = $state(false)

  onDestroy(() => rows.close())
</script>

{#if rows.total === 0 && rows.complete}
  <p class="nothing">{rows.notice || 'No rows to show'}</p>
{:else}
  <Grid {rows} {lit} />
  <footer>
    <span class="count">{countOf(rows.total, 'row')}{rows.complete ? '' : ' so far…'}</span>
    {#if rows.notice}<span class="caution">{rows.notice}</span>{/if}
    {#if rows.failure}
      <span class="caution" role="alert">{rows.failure}</span>
      <Button size="small" onclick={() => rows.retry()}>Try again</Button>
    {/if}
    {#if rows.total > 1}
      <button class="toggle" aria-expanded={summarised} onclick={() => (summarised = !summarised)}>
        {summarised ? 'Hide statistics' : 'Statistics'}
      </button>
    {/if}
  </footer>
  {#if summarised}<Statistics {result} />{/if}
{/if}

<style>
  .nothing {
    padding: 22px;
    color: var(--text-quiet);
    text-align: center;
  }

  footer {
    display: flex;
    align-items: baseline;
    gap: 14px;
    padding: 7px 16px;
    border-top: 1px solid var(--line);
    color: var(--text-quiet);
    font-size: 12px;
  }

  .count {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  .toggle {
    margin-left: auto;
    color: var(--accent-text);
    font-weight: 500;
    white-space: nowrap;
  }

  .caution {
    color: var(--caution);
  }
</style>
