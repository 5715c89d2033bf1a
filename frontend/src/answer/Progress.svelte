<script lang="ts">
  import Spinner from '../ui/Spinner.svelte'
  import { formatDuration } from '../values/quantities'

  let { activity, startedAt }: { activity: string; startedAt: number } = $props()

  const LONG_WAIT_MS = 10_000

  let now = $state(Date.now())

  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 1000)
    return () => clearInterval(timer)
  })
</script>

<p>
  <Spinner />
  <span class="one-line">{activity}…</span>
  {#if now - startedAt >= LONG_WAIT_MS}<small>{formatDuration(now - startedAt)}</small>{/if}
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 10px;
    color: var(--text-soft);
    font-size: 15px;
    line-height: 26px;
  }

  small {
    flex: none;
    color: var(--text-quiet);
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }
</style>
