<script lang="ts">
  import BookCheck from '@lucide/svelte/icons/book-check'
  import type { Answer } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { listOf } from '../values/quantities'
  import { getDefinitions } from './context'

  interface Props {
    answer: Answer
    /** These work the answer out again: with today's definitions, and with no rows left out. */
    onagain?: () => void
    oninclude?: () => void
  }

  let { answer, onagain, oninclude }: Props = $props()

  const definitions = getDefinitions()
  const outdated = $derived([...new Set(definitions.outdated(answer.uses ?? []).map(({ name }) => `“${name}”`))])
  const offersAll = $derived(answer.leaves_out && oninclude)
</script>

{#if outdated.length > 0}
  <Notice tone="caution" message="Your definition of {listOf(outdated)} has changed since this was worked out.">
    {#if onagain}<Button size="small" onclick={onagain}>Work it out again</Button>{/if}
  </Notice>
{:else if answer.metrics || offersAll}
  <div>
    {#if answer.metrics}
      <button onclick={definitions.show}>
        <BookCheck size={15} />Uses your definition of {listOf(answer.metrics.metrics)}
      </button>
    {/if}
    {#if offersAll}<Button size="small" variant="quiet" onclick={oninclude}>Include them this time</Button>{/if}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 12px;
    margin-top: -8px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 7px;
    min-height: 26px;
    color: var(--good);
    font-size: 13px;
  }

  button:hover {
    text-decoration: underline;
  }
</style>
