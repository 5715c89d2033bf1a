<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import type { BoardLayout } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import RenameField from '../ui/RenameField.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { countOf } from '../values/quantities'
  import type { Boards } from './boards.svelte'
  import { tilesOf } from './layout'

  let { boards, board }: { boards: Boards; board: BoardLayout } = $props()

  let renaming = $state(false)
  let deleting = $state(false)

  const items: MenuItem[] = $derived([
    ...boards.all
      .filter(({ id }) => id !== board.id)
      .map(({ id, name }) => ({ name: `Open “${name}”`, onselect: () => boards.open(id) })),
    { name: 'New board', onselect: () => boards.add() },
    { name: 'Draft a monthly review', onselect: () => boards.task.run(() => boards.draft()) },
    { name: 'Rename this board', onselect: () => (renaming = true), movesFocus: true },
    { name: 'Delete this board', onselect: () => (deleting = true) },
  ])

  function rename(name?: string) {
    renaming = false
    if (name) void boards.change({ name })
  }
</script>

<header class="page-heading">
  {#if renaming}
    <RenameField name={board.name} ondone={rename} />
  {:else}
    <h1 class="one-line" dir="auto">{board.name}</h1>
  {/if}
  <Menu label="Boards" {items}>Boards<ChevronDown size={14} /></Menu>
  <span class="aside"></span>
  {#if boards.tiles.refreshing.size > 0}
    <Button onclick={() => boards.tiles.stop()}><Spinner />Stop</Button>
  {:else if tilesOf(board).length > 0}
    <Button variant="primary" title="This reads your data again, with no model" onclick={() => boards.refresh()}>
      <RefreshCw size={15} />Refresh all
    </Button>
  {/if}
</header>
{#if deleting}
  {const schedule = $derived(board.schedule ? ' and its schedule' : '')}
  <div>
    <Notice tone="caution" message="Delete “{board.name}”, with {countOf(tilesOf(board).length, 'tile')}{schedule}?">
      <Button size="small" onclick={() => boards.delete(board).then(() => (deleting = false))}>Delete</Button>
      <Button size="small" variant="quiet" onclick={() => (deleting = false)}>Keep it</Button>
    </Notice>
  </div>
{/if}

<style>
  header {
    padding-bottom: 8px;
  }

  div {
    padding: 0 var(--gutter) 10px;
  }
</style>
