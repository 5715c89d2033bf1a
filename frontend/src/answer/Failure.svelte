<script lang="ts">
  import CircleStop from '@lucide/svelte/icons/circle-stop'
  import type { Problem } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { remediesFor, remedyLabels, type Remedy } from './remedies'

  let { problem, onremedy }: { problem: Problem; onremedy?: (remedy: Remedy) => void } = $props()

  // A model that is missing, or that missed, is no fault of the app or the user.
  const tones: Partial<Record<Problem['kind'], 'calm' | 'caution'>> = {
    no_model: 'calm',
    interrupted: 'calm',
    no_query: 'caution',
    out_of_time: 'caution',
  }
</script>

{#snippet buttons()}
  {#if onremedy}
    {#each remediesFor(problem.kind) as remedy, index (remedy)}
      <Button size="small" variant={index === 0 ? 'plain' : 'quiet'} onclick={() => onremedy(remedy)}>
        {remedyLabels[remedy]}
      </Button>
    {/each}
  {/if}
{/snippet}

{#if problem.kind === 'stopped'}
  <div class="stopped" role="status">
    <CircleStop size={17} />
    <p>You stopped this answer.</p>
    {@render buttons()}
  </div>
{:else}
  <Notice tone={tones[problem.kind] ?? 'bad'} message={problem.message} children={buttons} />
{/if}

<style>
  .stopped {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
    color: var(--text-soft);
  }

  p {
    margin-right: 8px;
    font-size: 15px;
  }
</style>
