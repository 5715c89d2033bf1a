<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import ActivityBar from '../workspace/ActivityBar.svelte'
  import FileSection from './FileSection.svelte'
  import type { Importing } from './importing.svelte'

  let { importing, onclose }: { importing: Importing; onclose: () => void } = $props()

  const unanswered = $derived(
    importing.previews.some(({ path, tables }) =>
      tables.some(({ key, questions }) => questions.length > 0 && !importing.sheet(path, key).skip),
    ),
  )

  function close() {
    importing.activity.cancel()
    onclose()
  }
</script>

<Modal title="Is this read as you meant?" wide bind:open={() => true, close}>
  <div class="dialog-body">
    {#each importing.wanted?.files ?? [] as { path, choices } (path)}
      <FileSection {importing} {path} {choices} preview={importing.previews.find((file) => file.path === path)} />
    {/each}
  </div>
  <footer class="dialog-footer">
    {#if importing.failure}<Notice tone="bad" message={importing.failure} />{/if}
    <ActivityBar activity={importing.activity} />
    <div class="dialog-actions">
      {#if importing.host}
        <label>
          <input type="checkbox" bind:checked={() => importing.joined, (joined) => importing.join(joined)} />
          <span>Add to “{importing.host.name}”, so that a question can use both</span>
        </label>
      {/if}
      {#if unanswered}<p class="aside">Answer the question above first.</p>{/if}
      <Button variant="quiet" onclick={close}>Not now</Button>
      {#if importing.isStuck}
        <Button variant="primary" onclick={() => importing.retry()}>Read again</Button>
      {:else}
        <Button variant="primary" disabled={!importing.canOpen} onclick={() => importing.open()}>Looks right</Button>
      {/if}
    </div>
  </footer>
</Modal>

<style>
  label {
    display: flex;
    flex: 1 1 280px;
    align-items: center;
    gap: 8px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
