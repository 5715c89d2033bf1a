<script lang="ts">
  import MessageCircleQuestionMark from '@lucide/svelte/icons/message-circle-question-mark'
  import SearchX from '@lucide/svelte/icons/search-x'
  import DraftButton from '../board/DraftButton.svelte'
  import PinButton from '../board/PinButton.svelte'
  import type { Place } from '../bridge/types'
  import WaterfallView from '../change/WaterfallView.svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import type { Turn } from '../conversation/turn.svelte'
  import DefinitionMarks from '../definitions/DefinitionMarks.svelte'
  import ProposalCard from '../definitions/ProposalCard.svelte'
  import SaveAsMetric from '../definitions/SaveAsMetric.svelte'
  import Inspector from '../inspector/Inspector.svelte'
  import BridgeView from '../reconcile/BridgeView.svelte'
  import Button from '../ui/Button.svelte'
  import AnswerView from './AnswerView.svelte'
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
    /** Set for a part of another answer, whose text speaks for it. It holds the cells that this points at. */
    part?: { lit: Place[] }
  }

  let { turn, conversation, onremedy, onchoose, part }: Props = $props()

  const answer = $derived(turn.answer)
  const saidToBeEmpty = $derived(answer?.status === 'answered' && turn.result?.preview.total === 0)
  const onrun = $derived(
    conversation.running || answer?.bridge || answer?.has_parts
      ? undefined
      : (sql: string) => conversation.runEdited(turn, sql),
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
    {#if answer.text && (!part || saidToBeEmpty)}<Prose
        text={answer.text}
        figures={answer.figures}
        onpoint={(cells) => (lit = cells)}
      />{/if}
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
    {#if !answer.has_parts}
      <DefinitionMarks
        {answer}
        onagain={conversation.running ? undefined : () => conversation.askAgain(turn)}
        oninclude={conversation.running ? undefined : () => conversation.includeAll(turn)}
      />
    {/if}
    {#if answer.offers_review}<DraftButton boards={conversation.boards} />{/if}
    {#if answer.waterfall}
      <WaterfallView change={answer.waterfall} />
      {#each answer.waterfall.remarks as remark (remark)}<p class="aside">{remark}</p>{/each}
    {/if}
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
        fromMetrics={!!answer?.metrics}
        lit={part?.lit ?? lit}
      />
    {/key}
  {/if}

  {#each answer?.has_parts ? turn.findings : [] as one (one)}
    <section aria-label={one.request.question}>
      <h3 dir="auto">{one.request.question}</h3>
      <!-- A figure's cells are those of the last part. -->
      <AnswerView turn={one} {conversation} part={{ lit: one === turn.findings.at(-1) ? lit : [] }} />
    </section>
  {/each}

  {#each answer?.proposals ?? [] as proposal, index (index)}<ProposalCard {proposal} />{/each}

  {#if answer?.bridge}
    <div class="actions"><PinButton {turn} boards={conversation.boards} /></div>
  {:else if answer?.status === 'answered' && answer.sql}
    <div class="actions">
      {#if !answer.has_parts}<DoubleCheck
          checking={turn.checking}
          onstart={() => conversation.doubleCheck(turn)}
        />{/if}
      {#if turn.result}<PinButton {turn} boards={conversation.boards} />{/if}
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

  <Inspector {turn} {onrun} isPart={!!part} />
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

  h3 {
    margin-bottom: 8px;
    font-size: 15px;
    font-weight: 600;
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
