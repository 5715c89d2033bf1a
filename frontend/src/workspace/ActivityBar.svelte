<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import type { Activity } from './activity.svelte'

  let { activity }: { activity: Activity } = $props()
</script>

{#if activity.doing}
  <div role="status">
    <Spinner />
    <p class="one-line">{activity.doing}</p>
    {#if activity.percent !== undefined}
      <progress aria-label="Read so far" value={activity.percent} max="100"></progress>
    {/if}
    <Button size="small" onclick={() => activity.cancel()}>Cancel</Button>
  </div>
{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 12px;
    min-width: 0;
    padding: 8px 10px 8px 15px;
    border-radius: 11px;
    background: var(--accent-wash);
    text-align: start;
  }

  p,
  progress {
    flex: 1;
  }
</style>
