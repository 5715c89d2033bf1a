<script lang="ts">
  import AnswerView from '../answer/AnswerView.svelte'
  import Feedback from '../answer/Feedback.svelte'
  import type { Remedy } from '../answer/remedies'
  import type { Database } from '../bridge/types'
  import ReportView from '../report/ReportView.svelte'
  import Composer from './Composer.svelte'
  import type { Conversation } from './conversation.svelte'
  import type { Turn } from './turn.svelte'
  import Welcome from './Welcome.svelte'

  interface Props {
    conversation: Conversation
    database: Database
    needsModel: boolean
    onsettings: () => void
  }

  let { conversation, database, needsModel, onsettings }: Props = $props()

  let composer: Composer
  const last = $derived(conversation.turns.at(-1))
  const placeholder = $derived.by(() => {
    if (!last) return 'Ask a question, or name a goal to investigate'
    return last.answer?.status === 'needs_clarification' ? 'Type your reply' : 'Ask a follow-up question'
  })

  function ask(question: string) {
    conversation.ask(question)
    composer.focus()
  }

  function applyRemedy(remedy: Remedy) {
    if (remedy === 'settings') return onsettings()
    if (remedy === 'retry') conversation.retry()
    else conversation.edit()
    composer.focus()
  }

  function stopOnEscape(event: KeyboardEvent) {
    const closesOverlay = document.querySelector('[role="dialog"], [role="menu"]')
    if (event.key === 'Escape' && !event.isComposing && !closesOverlay) conversation.stop()
  }

  // A new question moves to the top, once. Its answer grows into the room below, so nothing need scroll again.
  function moveToTop(turn: HTMLElement) {
    turn.parentElement?.scrollTo({ top: turn.offsetTop })
  }
</script>

<svelte:window onkeydowncapture={stopOnEscape} />

<div class="scroller">
  {#each conversation.turns as turn (turn)}
    {const { run, question } = turn.request}
    {const onremedy = $derived(turn === last ? applyRemedy : undefined)}
    {const ondoublecheck = (checked: Turn) => conversation.doubleCheck(checked)}
    <article aria-labelledby="question-{run}" {@attach moveToTop}>
      <h2 id="question-{run}" dir="auto">{question}</h2>
      {#if turn.isGoal}
        <ReportView {turn} {onremedy} {ondoublecheck} />
      {:else}
        <AnswerView {turn} {onremedy} {ondoublecheck} onchoose={turn === last ? ask : undefined}>
          {#snippet feedback()}<Feedback {turn} busy={conversation.running} onask={ask} />{/snippet}
        </AnswerView>
      {/if}
    </article>
  {:else}
    <Welcome {database} {needsModel} {onsettings} onask={ask} />
  {/each}
</div>

<p class="screen-reader-only" role="status">{last?.answer ? last.answer.text : last?.activity}</p>

<div class="composer">
  <Composer
    bind:this={composer}
    bind:text={conversation.unsent}
    {placeholder}
    running={conversation.running}
    onsend={(isGoal) => conversation.send(isGoal)}
    onstop={() => conversation.stop()}
  />
</div>

<style>
  .scroller {
    position: relative;
    flex: 1 1 0;
    min-height: 0;
    overflow-y: scroll;
    /* The composer fades in over the last pixels. */
    scroll-padding-bottom: 28px;
  }

  .scroller,
  .composer {
    padding-inline: max(32px, (100% - var(--reading-width)) / 2);
  }

  /* Leaves out the scroll bar's width, so that the composer lines up with the answers. */
  .composer {
    position: relative;
    z-index: 3;
    margin: -16px var(--scroll-bar) 0 0;
    padding-block: 24px 18px;
    background: linear-gradient(transparent, var(--page) 16px);
  }

  article {
    padding: 24px 0 12px;
  }

  article:last-child {
    padding-bottom: 28px;
    min-height: 100%;
  }

  h2 {
    width: fit-content;
    max-width: 80%;
    margin: 0 0 16px auto;
    padding: 9px 16px;
    border-radius: 18px 18px 5px;
    background: var(--accent-wash);
    font-size: 15px;
    font-weight: 450;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
