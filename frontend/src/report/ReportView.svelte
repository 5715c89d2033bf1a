<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import { SvelteSet } from 'svelte/reactivity'
  import Progress from '../answer/Progress.svelte'
  import Prose from '../answer/Prose.svelte'
  import Remarks from '../answer/Remarks.svelte'
  import type { Remedy } from '../answer/remedies'
  import WaterfallView from '../change/WaterfallView.svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import type { Turn } from '../conversation/turn.svelte'
  import Inspector from '../inspector/Inspector.svelte'
  import Button from '../ui/Button.svelte'
  import Finding from './Finding.svelte'

  interface Props {
    turn: Turn
    conversation: Conversation
    onsave: () => void
    onremedy?: (remedy: Remedy) => void
  }

  let { turn, conversation, onsave, onremedy }: Props = $props()

  const answer = $derived(turn.answer)
  const unfolded = new SvelteSet<Turn>()
  const items: (Finding | undefined)[] = $state([])

  function toggle(finding: Turn) {
    if (!unfolded.delete(finding)) unfolded.add(finding)
  }

  function show(number: number) {
    const finding = turn.findings[number - 1]
    if (!finding) return
    unfolded.add(finding)
    void items[number - 1]?.reveal()
  }
</script>

<div class="report" data-status={answer?.status ?? 'running'} aria-busy={!answer}>
  {#if answer}
    {#if answer.text}<Prose text={answer.text} figures={answer.figures} oncite={show} />{/if}
    <Remarks {answer} {onremedy} />
    {#if answer.waterfall}<WaterfallView change={answer.waterfall} />{/if}
  {:else}
    <Progress activity={turn.activity} startedAt={turn.startedAt} />
  {/if}

  {#if turn.findings.length > 0}
    <ol class="plain-list" aria-label="Findings">
      {#each turn.findings as finding, index (finding)}
        <Finding
          bind:this={items[index]}
          {finding}
          number={index + 1}
          open={unfolded.has(finding)}
          ontoggle={() => toggle(finding)}
          {conversation}
        />
      {/each}
    </ol>
  {/if}

  {#if answer?.status === 'answered'}
    <div><Button size="small" onclick={onsave}><Download size={15} />Save the report</Button></div>
  {/if}
  <Inspector {turn} />
</div>

<style>
  .report {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
  }

  ol {
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }
</style>
