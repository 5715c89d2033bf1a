<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw'
  import type { Answer } from '../bridge/types'
  import Disclosure from '../ui/Disclosure.svelte'
  import { formatDuration } from '../values/quantities'
  import Explanation from './Explanation.svelte'
  import SqlBlock from './SqlBlock.svelte'

  let { answer }: { answer: Answer } = $props()

  const NOTICEABLE_MS = 100
</script>

<Disclosure label="How this was worked out">
  <div class="workings">
    {#if answer.explanation.length > 0}<Explanation lines={answer.explanation} />{/if}
    <ol class="plain-list">
      {#each answer.steps as step (step.index)}
        <li>
          <span class={['mark', step.status]}>
            {#if step.status === 'done'}<Check size={14} />{:else}<RotateCcw size={13} />{/if}
          </span>
          <div class="step">
            <p>
              {step.label}
              {#if step.status !== 'done'}<span class="aside">· this try was not used</span>{/if}
            </p>
            {#if step.error || (step.sql && step.sql !== answer.sql)}
              <Disclosure label="Technical details">
                <code>{step.sql}</code>
                <p class="aside">{step.error}</p>
              </Disclosure>
            {/if}
          </div>
          {#if step.duration_ms >= NOTICEABLE_MS}
            <span class="aside duration">{formatDuration(step.duration_ms)}</span>
          {/if}
        </li>
      {/each}
    </ol>
    {#if answer.sql}<SqlBlock sql={answer.sql} />{/if}
    <p class="aside">Took {formatDuration(answer.duration_ms)}{answer.model && `, using ${answer.model}`}.</p>
  </div>
</Disclosure>

<style>
  .workings {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    margin: 8px 0 0 7px;
    padding: 2px 0 2px 18px;
    border-left: 1px solid var(--line-strong);
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  li {
    display: flex;
    gap: 9px;
    padding: 3px 0;
  }

  .mark {
    display: grid;
    place-items: center;
    width: 14px;
    height: 20px;
    color: var(--text-quiet);
  }

  .done {
    color: var(--good);
  }

  .step {
    flex: 1;
    min-width: 0;
  }

  .aside {
    color: var(--text-quiet);
  }

  .duration {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  code {
    display: block;
    margin: 3px 0;
    color: var(--text-quiet);
    font: 11.5px/1.5 var(--font-code);
    white-space: pre-wrap;
  }
</style>
