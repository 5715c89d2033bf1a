<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Pin from '@lucide/svelte/icons/pin'
  import type { Turn } from '../conversation/turn.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import type { Board } from './board.svelte'

  let { turn, board }: { turn: Turn; board: Board } = $props()

  const task = new Task()
  let pinned = $state(false)

  async function pin() {
    pinned = await task.run(() => board.pin(turn.request))
  }
</script>

{#if turn.verdict !== 'wrong'}
  <Button size="small" disabled={task.busy} aria-live="polite" onclick={pin}>
    {#if pinned}<Check size={15} />On the board{:else}<Pin size={14} />Pin to the board{/if}
  </Button>
{/if}
{#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
