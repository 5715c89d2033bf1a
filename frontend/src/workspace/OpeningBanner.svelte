<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'
  import ActivityBar from './ActivityBar.svelte'
  import type { OpenDatabase } from './openDatabase.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace, open }: { workspace: Workspace; open: OpenDatabase } = $props()

  const [note, ...more] = $derived(open.database.import_notes)
</script>

{#if workspace.opening.doing}
  <div><ActivityBar activity={workspace.opening} /></div>
{:else if workspace.failure}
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
{:else if open.database.caution && open.cautionUnseen}
  <div>
    <Notice tone="caution" message={open.database.caution}>
      <Button size="small" onclick={() => (open.cautionUnseen = false)}>Dismiss</Button>
    </Notice>
  </div>
{:else if note && open.readingUnseen}
  <div>
    <Notice
      tone="calm"
      message={more.length > 0
        ? `${note} There ${more.length === 1 ? 'is' : 'are'} ${countOf(more.length, 'more note')}.`
        : note}
    >
      <Button size="small" onclick={() => workspace.review(open)}>See how it was read</Button>
      <Button size="small" variant="quiet" onclick={() => (open.readingUnseen = false)}>Dismiss</Button>
    </Notice>
  </div>
{/if}

<style>
  div {
    margin-right: var(--scroll-bar);
    padding: 16px max(var(--gutter), (100% - var(--reading-width)) / 2) 8px;
  }
</style>
