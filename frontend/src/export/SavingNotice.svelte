<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'
  import type { Saving } from './saving.svelte'

  let { saving }: { saving: Saving } = $props()
</script>

{#if saving.progress}
  {const { rows, total } = $derived(saving.progress)}
  <div>
    <Notice tone="calm" message="Saving… {countOf(rows, 'row')} so far.">
      {#if total}<progress aria-label="Rows saved" value={rows} max={total}></progress>{/if}
      <Button size="small" onclick={() => saving.cancel()}>Cancel</Button>
    </Notice>
  </div>
{:else if saving.outcome}
  <div>
    <Notice {...saving.outcome}>
      {#if saving.outcome.tone !== 'good'}<Button size="small" onclick={() => (saving.outcome = undefined)}>
          Dismiss
        </Button>{/if}
    </Notice>
  </div>
{/if}

<style>
  div {
    position: fixed;
    z-index: 30;
    top: 16px;
    right: 24px;
    width: min(400px, 100vw - 48px);
    border-radius: 11px;
    box-shadow: var(--shadow-large);
    pointer-events: auto;
  }
</style>
