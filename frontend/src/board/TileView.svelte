<script lang="ts">
  import Prose from '../answer/Prose.svelte'
  import Remarks from '../answer/Remarks.svelte'
  import ResultCard from '../answer/ResultCard.svelte'
  import type { Tile } from '../bridge/types'
  import DefinitionMarks from '../definitions/DefinitionMarks.svelte'
  import BridgeView from '../reconcile/BridgeView.svelte'
  import Menu from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import RenameField from '../ui/RenameField.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { formatMoment } from '../values/quantities'
  import type { Board } from './board.svelte'
  import TileDates from './TileDates.svelte'

  let { tile, board }: { tile: Tile; board: Board } = $props()

  const { answer, pin } = $derived(tile)
  let chart = $derived(answer?.chart ?? null)
  let renaming = $state(false)

  function rename(title?: string) {
    renaming = false
    if (title) void board.rename(tile, title)
  }
</script>

<section class="card tile" aria-label={pin.title}>
  <div class="words">
    <header>
      {#if renaming}<RenameField name={pin.title} ondone={rename} />{:else}<h2 dir="auto">{pin.title}</h2>{/if}
      {#if board.refreshing.has(tile.run)}<Spinner label="Refreshing" />{/if}
      <Menu
        label="More for {pin.title}"
        items={[
          { name: 'Refresh', onselect: () => board.refresh([tile]) },
          { name: 'Rename', onselect: () => (renaming = true), movesFocus: true },
          { name: 'Remove from the board', onselect: () => board.unpin(tile) },
        ]}
      />
    </header>
    {#if answer}<p class="aside when">
        {[pin.period, `Ran ${formatMoment(pin.ran_at)}`].filter(Boolean).join(' · ')}
      </p>{/if}
    {#if pin.dates}<TileDates dates={pin.dates} onchoose={(unit) => board.moveDates(tile, unit)} />{/if}
    {#if pin.failure}
      <Notice
        tone="bad"
        title={answer ? 'This could not be refreshed, so its figures are old' : 'This could not be worked out'}
        message={pin.failure}
      />
    {/if}
    {#if answer}
      {#if !pin.failure}<Prose text={answer.text} />{/if}
      <Remarks {answer} />
      <DefinitionMarks {answer} onagain={() => board.refresh([tile])} />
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
      <BridgeView database={board.database} bridge={answer.bridge} includesAll={answer.includes_all} />
    </div>
  {:else if answer?.result}
    {#key answer.result.id}
      <ResultCard
        database={board.database}
        title={pin.title}
        result={answer.result}
        bind:chart
        warnings={answer.warnings}
        bare
      />
    {/key}
  {/if}
</section>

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
