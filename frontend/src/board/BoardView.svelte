<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import { onMount } from 'svelte'
  import type { Option } from '../tables/options'
  import type { MenuItem } from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import { formatMoment } from '../values/quantities'
  import BoardBar from './BoardBar.svelte'
  import BoardHeading from './BoardHeading.svelte'
  import type { Boards } from './boards.svelte'
  import DraftButton from './DraftButton.svelte'
  import { moved, scheduleName } from './layout'
  import TextItem from './TextItem.svelte'
  import TileView from './TileView.svelte'

  /** `fields` are the columns that can be filtered on. */
  let { boards, fields = [] }: { boards: Boards; fields?: Option[] } = $props()

  const board = $derived(boards.shown)

  onMount(() => void boards.open())

  function movesOf(index: number): MenuItem[] {
    const items = board?.items ?? []
    const to = (place: number) => () => boards.change({ items: moved(items, index, place) })
    return [
      ...(index > 0 ? [{ name: 'Move up', onselect: to(index - 1) }] : []),
      ...(index > 1 ? [{ name: 'Move to the top', onselect: to(0) }] : []),
      ...(index < items.length - 1 ? [{ name: 'Move down', onselect: to(index + 1) }] : []),
    ]
  }
</script>

{#if board}
  {#key board.id}
    <BoardHeading {boards} {board} />
    <BoardBar {boards} {board} {fields} />
  {/key}
{/if}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section class="tiles" aria-label="Pinned answers" tabindex="0">
  {#if boards.task.failure}<div class="wide"><Notice tone="bad" message={boards.task.failure} /></div>{/if}
  {#if board?.schedule}
    {const run = $derived(board.last_run)}
    <div class="wide">
      <Notice
        tone={run?.outcome === 'failed' ? 'bad' : run?.outcome === 'no_news' ? 'caution' : 'calm'}
        message="A report is made {scheduleName(board.schedule)}. {run
          ? `${formatMoment(run.at)}: ${run.message}`
          : ''}"
      />
    </div>
  {/if}
  {#each board?.items ?? [] as item, index (item.id)}
    {const tile = $derived(boards.tiles.find(item.id))}
    <div class={{ wide: item.wide || item.kind !== 'tile' }}>
      {#if tile}
        <TileView {tile} {item} {boards} moves={movesOf(index)} />
      {:else if item.kind !== 'tile'}
        <TextItem {item} {boards} moves={movesOf(index)} />
      {/if}
    </div>
  {:else}
    {#if board}
      <div class="empty wide">
        <Pin size={26} strokeWidth={1.5} />
        <h2>Nothing is pinned yet</h2>
        <p>Choose “Pin to the board” under an answer that you want to follow, or start from your metrics.</p>
        <DraftButton {boards} />
      </div>
    {/if}
  {/each}
</section>

<style>
  .tiles {
    display: grid;
    flex: 1 1 0;
    grid-auto-rows: max-content;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr));
    align-items: start;
    gap: 16px;
    padding: 2px calc(var(--gutter) - var(--scroll-bar)) 28px var(--gutter);
    overflow-y: scroll;
  }

  .wide {
    grid-column: 1 / -1;
  }

  .empty {
    display: grid;
    justify-items: center;
    gap: 8px;
    padding-top: 16vh;
    color: var(--text-quiet);
    text-align: center;
  }

  h2 {
    color: var(--text);
    font-size: 17px;
    font-weight: 600;
  }
</style>
