<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import { onMount } from 'svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import type { Board } from './board.svelte'
  import TileView from './TileView.svelte'

  let { board }: { board: Board } = $props()

  onMount(() => void board.load())
</script>

<header class="page-heading">
  <h1>Board</h1>
  <p class="aside">Refreshing reads your data again. It does not use the model.</p>
  {#if board.refreshing.size > 0}
    <Button onclick={() => board.stop()}><Spinner />Stop</Button>
  {:else if board.tiles?.length}
    <Button variant="primary" onclick={() => board.refresh()}><RefreshCw size={15} />Refresh all</Button>
  {/if}
</header>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<section class="tiles" aria-label="Pinned answers" tabindex="0">
  {#if board.task.failure}<Notice tone="bad" message={board.task.failure} />{/if}
  {#each board.tiles ?? [] as tile (tile.run)}
    <TileView {tile} {board} />
  {:else}
    {#if board.tiles}
      <div class="empty">
        <Pin size={26} strokeWidth={1.5} />
        <h2>Nothing is pinned yet</h2>
        <p>Choose “Pin to the board” under an answer that you want to follow.</p>
      </div>
    {/if}
  {/each}
</section>

<style>
  .tiles {
    display: grid;
    flex: 1 1 0;
    grid-auto-rows: max-content;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 560px), 1fr));
    align-items: start;
    gap: 16px;
    padding: 2px calc(var(--gutter) - var(--scroll-bar)) 28px var(--gutter);
    overflow-y: scroll;
  }

  .empty {
    display: grid;
    grid-column: 1 / -1;
    justify-items: center;
    gap: 6px;
    padding-top: 22vh;
    color: var(--text-quiet);
  }

  h2 {
    color: var(--text);
    font-size: 17px;
    font-weight: 600;
  }
</style>
