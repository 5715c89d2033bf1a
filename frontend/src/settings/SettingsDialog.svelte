<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import SettingsEditor from './SettingsEditor.svelte'
  import type { SettingsStore } from './store.svelte'

  let { store }: { store: SettingsStore } = $props()

  let editor = $state<SettingsEditor>()

  function close() {
    if (editor) editor.close()
    else store.open = false
  }
</script>

<Modal title="Settings" bind:open={() => store.open, close}>
  {#if store.current}
    <SettingsEditor bind:this={editor} settings={store.current} {store} />
  {:else}
    <div class="dialog-body">
      {#if store.failure}
        <Notice tone="bad" message={store.failure}>
          <Button size="small" onclick={() => store.load()}>Try again</Button>
        </Notice>
      {:else}
        <Notice tone="calm" message="Reading your settings. Your computer may ask you to unlock its saved passwords." />
      {/if}
    </div>
  {/if}
</Modal>
