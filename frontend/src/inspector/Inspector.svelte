<script lang="ts">
  import type { Turn } from '../conversation/turn.svelte'
  import LearntNote from '../notes/LearntNote.svelte'
  import NotesGiven from '../notes/NotesGiven.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Sent from './Sent.svelte'
  import Workings from './Workings.svelte'

  /** With `onrun`, the query can be edited. What was sent for a part is shown with the whole answer. */
  let { turn, onrun, isPart = false }: { turn: Turn; onrun?: (sql: string) => void; isPart?: boolean } = $props()

  const answer = $derived(turn.answer)
</script>

{#if answer && (answer.sql || answer.steps.length > 0 || turn.modelCalls.length > 0)}
  <div class="inspector">
    {#if turn.learnt}
      <LearntNote database={turn.request.database} note={turn.learnt} onjudged={() => (turn.learnt = null)} />
    {/if}
    <NotesGiven notes={answer.notes} skills={answer.skills} />
    {#if answer.sql || answer.steps.length > 0}
      <Disclosure label="How this was worked out"><div class="inside"><Workings {answer} {onrun} /></div></Disclosure>
    {/if}
    {#if !isPart}
      <Disclosure label="What was sent"><div class="inside"><Sent calls={turn.modelCalls} /></div></Disclosure>
    {/if}
  </div>
{/if}

<style>
  .inspector,
  .inside {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }

  .inside {
    gap: 12px;
    margin: 8px 0 8px 7px;
    padding: 2px 0 2px 18px;
    border-left: 1px solid var(--line-strong);
    font-size: 13px;
    overflow-wrap: anywhere;
  }
</style>
