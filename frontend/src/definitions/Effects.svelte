<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import type { Proposal } from '../bridge/types'

  let { proposal }: { proposal: Proposal } = $props()
</script>

{#each proposal.says as sentence, index (index)}<p dir="auto">{sentence}</p>{/each}
{#if proposal.effects.length > 0}
  <dl>
    {#each proposal.effects as { name, before, after } (name)}
      <div>
        <dt class="aside">{name}</dt>
        <dd>
          {#if before && before !== after}
            <span>{before}</span><ArrowRight size={14} /><span class="screen-reader-only">becomes</span>
          {/if}
          <b>{after}</b>
        </dd>
      </div>
    {/each}
  </dl>
{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 28px;
  }

  dt::first-letter {
    text-transform: uppercase;
  }

  dd {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--text-soft);
    font-variant-numeric: tabular-nums;
  }

  b {
    color: var(--text);
    font-weight: 600;
  }
</style>
