<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check'
  import { getBackend } from '../bridge/context'
  import type { Checking } from '../conversation/turn.svelte'
  import Button from '../ui/Button.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Explanation from './Explanation.svelte'
  import Progress from './Progress.svelte'
  import SqlBlock from './SqlBlock.svelte'

  let { checking, onstart }: { checking: Checking | undefined; onstart: () => void } = $props()

  const backend = getBackend()
  const tones = { agrees: 'good', differs: 'caution', unknown: 'calm' } as const
</script>

<div class={['double-check', { begun: checking }]}>
  {#if !checking}
    <div><Button size="small" onclick={onstart}><CheckCheck size={15} />Double-check</Button></div>
  {:else if checking.state === 'running'}
    {const { run, startedAt } = $derived(checking)}
    <div class="running">
      <Progress activity="Working it out in other ways" {startedAt} />
      <Button size="small" variant="quiet" onclick={() => backend.stop(run)}>Stop</Button>
    </div>
  {:else if checking.state === 'failed'}
    <Notice tone="bad" title="The double-check did not finish" message={checking.problem.message}>
      <Button size="small" onclick={onstart}>Try again</Button>
    </Notice>
  {:else}
    <Notice tone={tones[checking.check.agreement]} message={checking.check.message}>
      {#if checking.check.agreement === 'unknown'}
        <Button size="small" onclick={onstart}>Double-check again</Button>
      {/if}
    </Notice>
    {#each checking.check.ways as { summary, explanation, sql }, index (index)}
      {#if sql}
        <Disclosure label="Way {index + 1}: {summary}">
          <div class="way">
            {#if explanation.length > 0}<Explanation lines={explanation} />{/if}
            <SqlBlock {sql} />
          </div>
        </Disclosure>
      {/if}
    {/each}
  {/if}
</div>

<style>
  .double-check,
  .way {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }

  .begun {
    flex-basis: 100%;
    min-width: 0;
  }

  .running {
    display: flex;
    align-items: center;
    gap: 12px;
  }

  .way {
    margin: 6px 0 4px 20px;
  }
</style>
