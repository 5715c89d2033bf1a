<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { formatBytes } from '../values/quantities'
  import type { ModelSetup } from './setup.svelte'

  let { setup }: { setup: ModelSetup } = $props()

  const POLL_MS = 500

  const download = $derived(setup.status?.download)
  const watching = $derived(setup.usesBuiltin && (!setup.status || !!setup.awaited))

  // A question may start the download too, so its progress is polled until it is done.
  $effect(() => {
    if (!watching) return
    const timer = setInterval(() => setup.look(), POLL_MS)
    return () => clearInterval(timer)
  })
</script>

{#if setup.usesBuiltin && setup.failure?.what === 'preparing' && !download}
  <div class="banner">
    <Notice tone="bad" message={setup.failure.message}>
      <Button size="small" onclick={() => setup.prepare()}>Try again</Button>
      <Button size="small" variant="quiet" onclick={() => setup.settings.show()}>Open settings</Button>
    </Notice>
  </div>
{:else if setup.awaited}
  {const going = $derived(!!setup.doing || !!download)}
  <div class="banner">
    <div class="download">
      <p>
        {#if !going}
          The model’s download is paused.
        {:else if download && download.done >= download.total}
          Checking the download…
        {:else}
          Downloading the model{download ? `: ${formatBytes(download.done)} of ${formatBytes(download.total)}` : ''}.
          You can ask now, and the answer follows.
        {/if}
      </p>
      {#if setup.doing}
        <Button size="small" onclick={() => setup.stop()}>Pause</Button>
      {:else if !going}
        <Button size="small" onclick={() => setup.prepare()}>Continue</Button>
      {/if}
      {#if going}<progress aria-label="Download" value={download?.done ?? 0} max={download?.total ?? 1}></progress>{/if}
    </div>
  </div>
{/if}

<style>
  .banner {
    margin-right: var(--scroll-bar);
    padding: 16px max(var(--gutter), (100% - var(--reading-width)) / 2) 8px;
  }

  .download {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    gap: 8px 12px;
    padding: 10px 15px 12px;
    border-radius: 11px;
    background: var(--accent-wash);
    font-variant-numeric: tabular-nums;
  }

  progress {
    grid-column: 1 / -1;
  }
</style>
