<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'
  import type { Saving } from './saving.svelte'

  let { saving }: { saving: Saving } = $props()
</script>

<div>
  {#each saving.exports as { run, rows, total } (run)}
    <Notice tone="calm" message="Saving… {countOf(rows, 'row')} so far.">
      {#if total}<progress aria-label="Rows saved" value={rows} max={total}></progress>{/if}
      <Button size="small" onclick={() => saving.cancel(run)}>Cancel</Button>
    </Notice>
  {/each}
  {#if saving.outcome}
    <Notice {...saving.outcome}>
      {#if saving.outcome.tone !== 'good'}<Button size="small" onclick={() => (saving.outcome = undefined)}>
          Dismiss
        </Button>{/if}
    </Notice>
  {/if}
</div>

<style>
  div {
    position: fixed;
    display: grid;
    gap: 8px;
    z-index: 30;
    top: 16px;
    right: 24px;
    width: min(400px, 100vw - 48px);
    pointer-events: auto;
  }

  div > :global(*) {
    box-shadow: var(--shadow-large);
  }
</style>
