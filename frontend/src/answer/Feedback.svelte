<script lang="ts">
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down'
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up'
  import { getBackend } from '../bridge/context'
  import type { Turn } from '../conversation/turn.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'

  /** `busy` is set while the conversation cannot take a question. */
  let { turn, busy, onask }: { turn: Turn; busy: boolean; onask: (question: string) => void } = $props()

  const backend = getBackend()
  const marking = new Task()
  let explaining = $state(false)
  let fault = $state('')

  async function markRight() {
    await backend.markRight(turn.request, turn.given)
    turn.verdict = 'right'
  }

  async function markWrong() {
    const question = await backend.markWrong(turn.request, turn.given, fault)
    turn.verdict = 'wrong'
    onask(question)
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    void marking.run(markWrong)
  }
</script>

{#if turn.verdict === 'wrong'}
  <p class="aside" role="status">You marked this answer as wrong.</p>
{:else if explaining}
  <form {onsubmit}>
    <input
      class="text-input"
      aria-label="What was wrong?"
      placeholder="What was wrong? For example: leave out cancelled orders"
      bind:value={fault}
      {@attach (input) => input.focus()}
    />
    <Button variant="primary" type="submit" disabled={busy || marking.busy || !fault.trim()}>Try again</Button>
    <Button variant="quiet" onclick={() => (explaining = false)}>Cancel</Button>
  </form>
{:else}
  {#if turn.verdict === 'right'}
    <p class="aside" role="status">
      {turn.answer?.metrics ? 'You marked this answer as right.' : 'Kept as an example for similar questions.'}
    </p>
  {:else}
    <Button variant="quiet" size="small" disabled={marking.busy} onclick={() => marking.run(markRight)}>
      <ThumbsUp size={14} />Right
    </Button>
  {/if}
  <Button variant="quiet" size="small" onclick={() => (explaining = true)}><ThumbsDown size={14} />Wrong</Button>
{/if}
{#if marking.failure}<div><Notice tone="bad" message={marking.failure} /></div>{/if}

<style>
  form,
  div {
    display: flex;
    flex-basis: 100%;
    gap: 8px;
  }

  form {
    flex-wrap: wrap;
  }

  input {
    flex: 1 1 240px;
  }

  p {
    padding-inline: 8px;
  }
</style>
