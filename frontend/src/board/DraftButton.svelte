<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import type { Boards } from './boards.svelte'

  let { boards }: { boards: Boards } = $props()

  const task = new Task()
</script>

<div><Button disabled={task.busy} onclick={() => task.run(() => boards.draft())}>Draft a monthly review</Button></div>
{#if task.failure}<Notice tone="caution" message={task.failure} />{/if}
