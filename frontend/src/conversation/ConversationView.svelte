<script lang="ts">
  import AnswerView from '../answer/AnswerView.svelte'
  import type { Remedy } from '../answer/remedies'
  import { getBackend } from '../bridge/context'
  import { saveReport } from '../export/saveReport'
  import { savingFor } from '../export/saving.svelte'
  import PairingForm from '../reconcile/PairingForm.svelte'
  import ReportView from '../report/ReportView.svelte'
  import ModelChoices from '../setup/ModelChoices.svelte'
  import type { ModelSetup } from '../setup/setup.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import { formatMoment } from '../values/quantities'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'
  import Composer from './Composer.svelte'
  import type { Conversation } from './conversation.svelte'
  import { newId } from './ids'
  import Welcome from './Welcome.svelte'

  let { conversation, open, setup }: { conversation: Conversation; open: OpenDatabase; setup: ModelSetup } = $props()

  const backend = getBackend()
  const today = new Date().toDateString()
  let composer: Composer
  const last = $derived(conversation.turns.at(-1))
  const placeholder = $derived.by(() => {
    if (!last) return 'Ask a question, or name a goal to investigate'
    return last.answer?.status === 'needs_clarification' ? 'Type your reply' : 'Ask a follow-up question'
  })

  const typing = $derived(conversation.unsent !== '')
  $effect(() => {
    if (typing) backend.warm({ run: newId(), database: open.database.id }).catch(() => undefined)
  })

  function ask(question: string) {
    conversation.ask(question)
    composer.focus()
  }

  const closeForm = () => (conversation.reconciling = undefined)

  function applyRemedy(remedy: Remedy) {
    if (remedy === 'settings') return setup.settings.show()
    if (remedy === 'definitions') return open.definitions.show()
    if (remedy === 'retry') conversation.retry()
    else if (last?.request.pairing) conversation.reconciling = { from: last.request.pairing }
    else conversation.edit()
    composer.focus()
  }

  // Escape belongs first to a dialog or a menu, and to any field that is being typed in besides the composer.
  function stopOnEscape({ key, isComposing, repeat, target }: KeyboardEvent) {
    if (key !== 'Escape' || isComposing || repeat) return
    const inOtherField = target instanceof Element && target.matches(':is(input, textarea, select):not(.composer *)')
    if (!inOtherField && !document.querySelector('[role="dialog"], [role="menu"]')) conversation.stop()
  }

  // A new question is scrolled to the top once. Its answer grows into the room below, so no more scrolling is needed.
  function moveToTop(turn: HTMLElement) {
    turn.parentElement?.scrollTo({ top: turn.offsetTop })
  }
</script>

<svelte:window onkeydowncapture={stopOnEscape} />

<div class="scroller">
  {#if conversation.loading.failure}<Notice tone="bad" message={conversation.loading.failure} />{/if}
  {#each conversation.turns as turn (turn)}
    {const { run, question } = turn.request}
    {const onremedy = $derived(turn === last ? applyRemedy : undefined)}
    <article aria-labelledby="question-{run}" {@attach moveToTop}>
      {#if new Date(turn.askedAt).toDateString() !== today}<p class="aside asked">
          Asked {formatMoment(turn.askedAt)}
        </p>{/if}
      <h2 id="question-{run}" dir="auto">{question}</h2>
      {#if turn.held && setup.settings.needsModel}
        <ModelChoices {setup} />
        <p class="aside held" role="status">Your question is asked as soon as you have chosen.</p>
      {:else if turn.isGoal}
        <ReportView
          {turn}
          {conversation}
          {onremedy}
          onsave={() => saveReport(savingFor(backend), question, open.database.name, [turn])}
        />
      {:else}
        <AnswerView {turn} {conversation} {onremedy} onchoose={turn === last ? ask : undefined} />
      {/if}
    </article>
  {:else}
    {#if conversation.loaded}<Welcome {open} {setup} onask={ask} />{/if}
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

<Modal title="Reconcile two tables" wide bind:open={() => !!conversation.reconciling, closeForm}>
  <PairingForm
    {open}
    from={conversation.reconciling?.from}
    onpair={(pairing) => conversation.reconcile(pairing)}
    oncancel={closeForm}
  />
</Modal>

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
    padding-inline: max(var(--gutter), (100% - var(--reading-width)) / 2);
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

  .held {
    margin-top: 8px;
    text-align: center;
  }

  .asked {
    margin-bottom: 4px;
    text-align: end;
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
