<script lang="ts">
  import CircleStop from '@lucide/svelte/icons/circle-stop'
  import { getBackend } from '../bridge/context'
  import type { Problem } from '../bridge/types'
  import { savingFor } from '../export/saving.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { remediesFor, remedyLabels, type Remedy } from './remedies'

  let { problem, onremedy }: { problem: Problem; onremedy?: (remedy: Remedy) => void } = $props()

  const saving = savingFor(getBackend())

  // These failures are not faults of the app or of the user, so they are shown without alarm.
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
  {#if problem.kind === 'internal'}
    <Button size="small" variant="quiet" onclick={() => saving.problemReport()}>Save a report of this problem</Button>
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
