<script lang="ts">
  import Prose from '../answer/Prose.svelte'
  import Remarks from '../answer/Remarks.svelte'
  import ResultCard from '../answer/ResultCard.svelte'
  import type { Alert, BoardItem, Tile } from '../bridge/types'
  import DefinitionMarks from '../definitions/DefinitionMarks.svelte'
  import BridgeView from '../reconcile/BridgeView.svelte'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import RenameField from '../ui/RenameField.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { formatMoment } from '../values/quantities'
  import AlertForm from './AlertForm.svelte'
  import type { Boards } from './boards.svelte'
  import TileDates from './TileDates.svelte'

  let { tile, item, boards, moves }: { tile: Tile; item: BoardItem; boards: Boards; moves: MenuItem[] } = $props()

  const { tiles } = $derived(boards)
  const { answer, pin } = $derived(tile)
  let chart = $derived(answer?.chart ?? null)
  let renaming = $state(false)
  let alerting = $state(false)

  const measures = $derived(answer?.result?.columns.filter(({ role }) => role === 'measure') ?? [])
  const followsPeriod = $derived(!!boards.shown?.period && !pin.own_dates)
  const figuresSayAll = $derived(!!pin.movements && chart?.kind === 'figure')
  const items = $derived([
    { name: 'Refresh', onselect: () => tiles.refresh([tile.run]) },
    { name: 'Rename', onselect: () => (renaming = true), movesFocus: true },
    ...moves,
    {
      name: item.wide ? 'Make it narrow' : 'Make it wide',
      onselect: () => boards.changeItem(item.id, { wide: !item.wide }),
    },
    {
      name: pin.own_dates ? 'Follow the board’s period' : 'Keep its own dates',
      onselect: () => tiles.choose(tile, { own_dates: !pin.own_dates }),
    },
    ...(measures.length > 0
      ? [
          {
            name: pin.alert ? 'Change the alert…' : 'Add an alert…',
            onselect: () => (alerting = true),
            movesFocus: true,
          },
        ]
      : []),
    { name: 'Remove from the board', onselect: () => boards.removeItem(item) },
  ])

  function setAlert(alert?: Alert) {
    alerting = false
    void tiles.choose(tile, { alert })
  }

  function rename(title?: string) {
    renaming = false
    if (title) void tiles.rename(tile, title)
  }
</script>

<section class="card tile" aria-label={pin.title}>
  <div class="words">
    <header>
      {#if renaming}<RenameField name={pin.title} ondone={rename} />{:else}<h2 dir="auto">{pin.title}</h2>{/if}
      {#if tiles.refreshing.has(tile.run)}<Spinner label="Refreshing" />{/if}
      <Menu label="More for {pin.title}" {items} />
    </header>
    {#if answer}<p class="aside when">
        {[
          pin.period,
          pin.own_dates && 'Keeps its own dates',
          pin.alert && 'Has an alert',
          `Ran ${formatMoment(pin.ran_at)}`,
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>{/if}
    {#if pin.dates && (!followsPeriod || pin.unfollowed)}<TileDates
        dates={pin.dates}
        onchoose={(unit) => tiles.moveDates(tile, unit)}
      />{/if}
    {#if pin.failure}
      <Notice
        tone="bad"
        title={answer ? 'This could not be refreshed, so its figures are old' : 'This could not be worked out'}
        message={pin.failure}
      />
    {/if}
    {#if answer}
      {#if !pin.failure && !figuresSayAll}<Prose text={answer.text} />{/if}
      {#if pin.raised}<Notice tone="bad" message={pin.raised} />{/if}
      {#each pin.unfollowed ?? [] as message (message)}<Notice tone="caution" {message} />{/each}
      <Remarks {answer} />
      <DefinitionMarks {answer} onagain={() => tiles.refresh([tile.run])} />
      {#if pin.changes.length > 0 && !pin.failure}
        <p class="changes">
          <span class="aside">Since {formatMoment(pin.compared_with)}:</span>
          {pin.changes.join(' ')}
        </p>
      {/if}
    {/if}
  </div>
  {#if answer?.bridge}
    <div class="words">
      <BridgeView database={boards.database} bridge={answer.bridge} includesAll={answer.includes_all} />
    </div>
  {:else if answer?.result}
    {#key answer.result.id}
      <ResultCard
        database={boards.database}
        title={pin.title}
        result={answer.result}
        bind:chart
        warnings={answer.warnings}
        movements={pin.movements}
        fromMetrics={!!answer.metrics}
        bare
      />
    {/key}
  {/if}
</section>

<Modal title="Alert on “{pin.title}”" bind:open={alerting}>
  <AlertForm {measures} from={pin.alert} ondone={setAlert} />
</Modal>

<style>
  .words {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    padding: 10px 16px 8px;
  }

  header {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-right: -8px;
  }

  h2 {
    flex: 1;
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  .when {
    margin-top: -12px;
  }

  .changes {
    padding: 7px 12px;
    border-radius: var(--radius);
    background: var(--stripe);
    font-size: 13px;
    overflow-wrap: anywhere;
  }
</style>
