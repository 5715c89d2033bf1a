<script lang="ts">
  import MessageCircleQuestionMark from '@lucide/svelte/icons/message-circle-question-mark'
  import SearchX from '@lucide/svelte/icons/search-x'
  import PinButton from '../board/PinButton.svelte'
  import type { Place } from '../bridge/types'
  import type { Conversation } from '../conversation/conversation.svelte'
  import type { Turn } from '../conversation/turn.svelte'
  import DefinitionMarks from '../definitions/DefinitionMarks.svelte'
  import ProposalCard from '../definitions/ProposalCard.svelte'
  import SaveAsMetric from '../definitions/SaveAsMetric.svelte'
  import Inspector from '../inspector/Inspector.svelte'
  import BridgeView from '../reconcile/BridgeView.svelte'
  import Button from '../ui/Button.svelte'
  import Choices from './Choices.svelte'
  import DoubleCheck from './DoubleCheck.svelte'
  import Feedback from './Feedback.svelte'
  import Progress from './Progress.svelte'
  import Prose from './Prose.svelte'
  import Remarks from './Remarks.svelte'
  import { remedyLabels, type Remedy } from './remedies'
  import ResultCard from './ResultCard.svelte'
  import SqlBlock from './SqlBlock.svelte'

  interface Props {
    turn: Turn
    conversation: Conversation
    /** These offer the next steps. They are left out for a turn that the conversation has moved past. */
    onremedy?: (remedy: Remedy) => void
    onchoose?: (choice: string) => void
  }

  let { turn, conversation, onremedy, onchoose }: Props = $props()

  const answer = $derived(turn.answer)
  const saidToBeEmpty = $derived(answer?.status === 'answered' && turn.result?.preview.total === 0)
  const onrun = $derived(
    conversation.running || answer?.bridge ? undefined : (sql: string) => conversation.runEdited(turn, sql),
  )
  let lit = $state.raw<Place[]>([])
</script>

<div class="answer" data-status={answer?.status ?? 'running'} aria-busy={!answer}>
  {#if answer}
    {#if answer.status === 'needs_clarification'}
      <p class="label"><MessageCircleQuestionMark size={15} />One thing to check first</p>
    {:else if answer.status === 'cannot_answer'}
      <p class="label"><SearchX size={15} />No answer found in this data</p>
    {/if}
    {#if answer.text}<Prose text={answer.text} figures={answer.figures} onpoint={(cells) => (lit = cells)} />{/if}
    {#if answer.standalone && answer.standalone !== turn.request.question}
      <p class="aside meant">Taken to mean: <bdi>{answer.standalone}</bdi></p>
    {/if}
    {#if answer.choices.length > 0}<Choices choices={answer.choices} {onchoose} />{/if}
    {#if turn.request.sql && answer.problem?.kind === 'bad_input'}
      <Remarks {answer} />
      <SqlBlock sql={turn.request.sql} {onrun} />
    {:else}
      <Remarks {answer} {onremedy} />
    {/if}
    <DefinitionMarks
      {answer}
      onagain={conversation.running ? undefined : () => conversation.askAgain(turn)}
      oninclude={conversation.running ? undefined : () => conversation.includeAll(turn)}
    />
    {#if answer.status === 'cannot_answer' && onremedy}
      <div><Button size="small" onclick={() => onremedy('edit')}>{remedyLabels.edit}</Button></div>
    {/if}
  {:else if turn.draft.trim() && !turn.stopping}
    <Prose text={turn.draft} draft />
  {:else}
    <Progress activity={turn.activity} startedAt={turn.startedAt} />
  {/if}

  {#if answer?.bridge}
    {const { pairing } = $derived(answer.bridge)}
    <BridgeView
      database={turn.request.database}
      bridge={answer.bridge}
      includesAll={answer.includes_all}
      onedit={conversation.running ? undefined : () => (conversation.reconciling = { from: pairing })}
      onpair={conversation.running ? undefined : (changed) => conversation.reconcile(changed)}
    />
  {:else if turn.result && !saidToBeEmpty}
    {#if answer?.status === 'failed'}
      <p class="label">Found so far. It may not answer your question.</p>
    {/if}
    {#key turn.result.id}
      <ResultCard
        database={turn.request.database}
        title={turn.request.question}
        result={turn.result}
        bind:chart={turn.chart}
        warnings={answer?.warnings}
        {lit}
      />
    {/key}
  {/if}

  {#each answer?.proposals ?? [] as proposal, index (index)}<ProposalCard {proposal} />{/each}

  {#if answer?.bridge}
    <div class="actions"><PinButton {turn} board={conversation.board} /></div>
  {:else if answer?.status === 'answered' && answer.sql}
    <div class="actions">
      <DoubleCheck checking={turn.checking} onstart={() => conversation.doubleCheck(turn)} />
      {#if turn.result}<PinButton {turn} board={conversation.board} />{/if}
      {#if turn.result && !answer.metrics}<SaveAsMetric sql={answer.sql} columns={turn.result.columns} />{/if}
      {#if conversation.turns.includes(turn)}
        <Feedback
          {turn}
          busy={conversation.running}
          onask={(question) => conversation.ask(question, false, { corrects: turn.request.run })}
        />
      {/if}
    </div>
  {/if}

  <Inspector {turn} {onrun} />
</div>

<style>
  .answer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
  }

  .label {
    display: flex;
    align-items: center;
    gap: 7px;
    margin-bottom: -6px;
    color: var(--text-quiet);
    font-size: 13px;
    font-weight: 500;
  }

  .meant {
    margin-top: -8px;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }
</style>
