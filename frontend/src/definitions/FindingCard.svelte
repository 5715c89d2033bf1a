<script lang="ts">
  import type { ReviewFinding } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import { getDefinitions } from './context'

  let { finding, onaside }: { finding: ReviewFinding; onaside: () => void } = $props()

  const definitions = getDefinitions()
  const { title, evidence, effect, sampled, choices } = $derived(finding)
</script>

<section class="card" aria-label={title}>
  <h3 dir="auto">{title}</h3>
  <p dir="auto">{evidence} <b>{effect}</b></p>
  {#if sampled}<p class="aside">This rests on the table’s first rows only.</p>{/if}
  <div>
    {#each choices as choice (choice.label)}
      <Button
        size="small"
        title={choice.says.join(' ')}
        disabled={definitions.task.busy}
        onclick={() => definitions.accept(choice)}
      >
        {choice.label}
      </Button>
    {/each}
    <Button size="small" variant="quiet" disabled={definitions.task.busy} onclick={onaside}>
      {#if choices.length === 0}Noted{:else if finding.kind === 'metric'}No, thanks{:else}Leave as it is{/if}
    </Button>
  </div>
</section>

<style>
  section {
    display: grid;
    gap: 4px;
    padding: 12px 16px;
    overflow-wrap: anywhere;
  }

  h3 {
    font-size: 15px;
    font-weight: 600;
  }

  p:not(.aside) {
    color: var(--text-soft);
  }

  b {
    color: var(--text);
    font-weight: 500;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-top: 6px;
  }
</style>
