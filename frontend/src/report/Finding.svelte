<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Circle from '@lucide/svelte/icons/circle'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleMinus from '@lucide/svelte/icons/circle-minus'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { tick } from 'svelte'
  import AnswerView from '../answer/AnswerView.svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import type { Turn } from '../conversation/turn.svelte'
  import Spinner from '../ui/Spinner.svelte'

  interface Props {
    finding: Turn
    number: number
    open: boolean
    ontoggle: () => void
    conversation: Conversation
  }

  let { finding, number, open, ontoggle, conversation }: Props = $props()

  let heading: HTMLElement

  export async function reveal() {
    await tick()
    heading.scrollIntoView({ block: 'start' })
    heading.focus()
  }

  const standing = $derived.by(() => {
    const { answer, steps } = finding
    if (!answer) return steps.length > 0 ? { words: `${finding.activity}…` } : { words: 'Waiting', Icon: Circle }
    if (answer.problem?.kind === 'stopped') return { words: 'Stopped', Icon: CircleMinus }
    if (answer.status !== 'answered') return { words: 'Not answered', Icon: CircleMinus }
    if (answer.warnings.length > 0) return { words: 'Has a warning', Icon: TriangleAlert, tone: 'caution' }
    return { words: 'Answered', Icon: CircleCheck, tone: 'good' }
  })
</script>

<li>
  <button bind:this={heading} aria-expanded={open} onclick={ontoggle}>
    <span class="number">{number}</span>
    <span class="question" dir="auto">{finding.request.question}</span>
    <span class={['standing', standing.tone]}>
      <span class="one-line">{standing.words}</span>
      {#if standing.Icon}<standing.Icon size={15} />{:else}<Spinner />{/if}
    </span>
    <ChevronDown size={15} />
  </button>
  {#if open}<div><AnswerView turn={finding} {conversation} /></div>{/if}
</li>

<style>
  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  button {
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    padding: 10px 14px;
    border-radius: var(--radius-large);
    scroll-margin: 16px;
  }

  [aria-expanded='true'] > :global(svg) {
    transform: rotate(180deg);
  }

  .number {
    flex: none;
    min-width: 20px;
    border-radius: 10px;
    background: var(--accent-wash);
    color: var(--accent-text);
    font-size: 12px;
    font-weight: 600;
    line-height: 20px;
    text-align: center;
  }

  .question {
    flex: 1;
    overflow-wrap: anywhere;
  }

  .standing {
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: 35%;
    color: var(--text-quiet);
    font-size: 12.5px;
  }

  .good {
    color: var(--good);
  }

  .caution {
    color: var(--caution);
  }

  div {
    padding: 2px 16px 14px 44px;
  }
</style>
