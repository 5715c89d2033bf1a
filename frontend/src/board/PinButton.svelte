<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Pin from '@lucide/svelte/icons/pin'
  import { onMount } from 'svelte'
  import type { BoardLayout } from '../bridge/types'
  import type { Turn } from '../conversation/turn.svelte'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import type { Boards } from './boards.svelte'

  let { turn, boards }: { turn: Turn; boards: Boards } = $props()

  const task = new Task()
  const has = ({ queries }: BoardLayout) => queries.includes(turn.answer?.sql ?? '')
  const isPinned = $derived(boards.all.some(has))
  const pin = (board = '') => task.run(() => boards.pin(turn.request.run, board))

  onMount(() => boards.listOnce())
</script>

{#snippet label(action: string)}
  {#if isPinned}<Check size={15} />On the board{:else}<Pin size={14} />{action}{/if}
{/snippet}

{#if turn.verdict !== 'wrong' && boards.all.length > 1}
  <Menu
    label={isPinned ? 'On the board' : 'Pin to a board'}
    variant="plain"
    items={boards.all.map((board) => ({ name: board.name + (has(board) ? ' ✓' : ''), onselect: () => pin(board.id) }))}
  >
    {@render label('Pin to a board')}
  </Menu>
{:else if turn.verdict !== 'wrong'}
  <Button size="small" disabled={task.busy} aria-live="polite" onclick={() => pin()}>
    {@render label('Pin to the board')}
  </Button>
{/if}
{#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
