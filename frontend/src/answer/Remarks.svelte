<script lang="ts">
  import Info from '@lucide/svelte/icons/info'
  import type { Answer } from '../bridge/types'
  import Notice from '../ui/Notice.svelte'
  import Failure from './Failure.svelte'
  import type { Remedy } from './remedies'

  let { answer, onremedy }: { answer: Answer; onremedy?: (remedy: Remedy) => void } = $props()
</script>

{#each answer.caveats as caveat (caveat)}
  <p class="caveat"><Info size={15} />{caveat}</p>
{/each}
{#if answer.problem}<Failure problem={answer.problem} {onremedy} />{/if}
{#each answer.warnings as warning (warning)}
  <Notice tone="caution" message={warning.message} />
{/each}

<style>
  .caveat {
    display: flex;
    gap: 7px;
    margin-top: -8px;
    color: var(--text-soft);
  }

  .caveat :global(svg) {
    margin-top: 3px;
    color: var(--accent-text);
  }
</style>
