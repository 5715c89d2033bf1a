<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { CopyStatus } from '../bridge/types'
  import Button from '../ui/Button.svelte'

  let { database }: { database: string } = $props()

  const backend = getBackend()
  const POLL_MS = { making: 500, resting: 2500 }
  let status = $state.raw<CopyStatus>()

  // A database that has been closed meanwhile has no status.
  const look = async () => void (status = await backend.copyStatus(database).catch(() => undefined))

  async function keep(wanted: boolean) {
    await backend.keepCopy(database, wanted).catch(() => undefined)
    await look()
  }

  $effect(() => void look())

  // A change to the data starts a new copy, so the status is polled for as long as one is wanted.
  $effect(() => {
    if (!status?.wanted || status.failure) return
    const timer = setTimeout(() => void look(), POLL_MS[status.making ? 'making' : 'resting'])
    return () => clearTimeout(timer)
  })
</script>

{#if status?.making}
  <section aria-label="Fast copy">
    <p>Making a fast copy. You can ask meanwhile.</p>
    <Button size="small" variant="quiet" onclick={() => keep(false)}>Cancel</Button>
    <progress aria-label="Copied so far" value={status.percent} max="100"></progress>
  </section>
{:else if status?.failure}
  <section aria-label="Fast copy" class="failed">
    <p role="status">There is no fast copy, so questions take longer. {status.failure}</p>
    <Button size="small" onclick={() => keep(true)}>Try again</Button>
    <Button size="small" variant="quiet" onclick={() => keep(false)}>Dismiss</Button>
  </section>
{/if}

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 8px;
    padding: 8px 14px 12px 18px;
    border-top: 1px solid var(--line);
    color: var(--text-soft);
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }

  p {
    flex: 1;
  }

  .failed p,
  progress {
    flex: 1 0 100%;
  }
</style>
