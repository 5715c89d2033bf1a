<script lang="ts">
  import Explanation from '../answer/Explanation.svelte'
  import SqlBlock from '../answer/SqlBlock.svelte'
  import type { Answer } from '../bridge/types'
  import Disclosure from '../ui/Disclosure.svelte'
  import Verbatim from '../ui/Verbatim.svelte'
  import { formatDuration } from '../values/quantities'
  import Path from './Path.svelte'

  let { answer, onrun }: { answer: Answer; onrun?: (sql: string) => void } = $props()
</script>

{#snippet detail(name: string, text: string)}
  {#if text}
    <dt class="aside">{name}</dt>
    <dd><Verbatim {text} /></dd>
  {/if}
{/snippet}

{#if answer.explanation.length > 0}<Explanation lines={answer.explanation} />{/if}
{#if answer.steps.length > 0}<Path steps={answer.steps} />{/if}
<ol class="plain-list">
  {#each answer.steps as step (step.index)}
    <li>
      <Disclosure label="{step.index + 1}. {step.label}{step.status === 'done' ? '' : ' · this try was not used'}">
        <dl>
          <dt class="aside">Why</dt>
          <dd>{step.reason}</dd>
          {#if step.engine}
            <dt class="aside">Run by</dt>
            <dd>{step.engine}</dd>
          {/if}
          {@render detail('Input', step.input)}
          {@render detail('Output', step.output)}
          {@render detail('Error', step.error)}
        </dl>
      </Disclosure>
      <span class="aside">{formatDuration(step.duration_ms)}</span>
    </li>
  {/each}
</ol>
{#if answer.sql}<SqlBlock sql={answer.sql} {onrun} />{/if}
<p class="aside">Took {formatDuration(answer.duration_ms)}{answer.model && `, using ${answer.model}`}.</p>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 12px;
  }

  span {
    font-variant-numeric: tabular-nums;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 12px;
    margin: 4px 0 10px 20px;
  }
</style>
