<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace }: { workspace: Workspace } = $props()
</script>

{#if workspace.failure}
  <div>
    <Notice tone="bad" {...workspace.failure}>
      <Button size="small" onclick={() => workspace.pickFile()}>Choose another file</Button>
      <Button size="small" variant="quiet" onclick={() => (workspace.failure = undefined)}>Dismiss</Button>
    </Notice>
  </div>
{:else if workspace.recent.notice}
  <div>
    <Notice tone="caution" message={workspace.recent.notice}>
      <Button size="small" onclick={() => (workspace.recent = { ...workspace.recent, notice: '' })}>Dismiss</Button>
    </Notice>
  </div>
{:else if workspace.opening}
  <div><Notice tone="calm" message="Opening {workspace.opening}…" /></div>
{/if}

<style>
  div {
    margin-right: var(--scroll-bar);
    padding: 16px max(32px, (100% - var(--reading-width)) / 2) 8px;
  }
</style>
