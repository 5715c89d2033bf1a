<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { Dialog } from 'bits-ui'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import SettingsEditor from './SettingsEditor.svelte'
  import type { SettingsStore } from './store.svelte'

  let { store }: { store: SettingsStore } = $props()
</script>

<Dialog.Root bind:open={store.open}>
  <Dialog.Portal>
    <Dialog.Overlay class="scrim" />
    <!-- Bits UI undoes its scroll lock with a style attribute, which the content security policy refuses. -->
    <Dialog.Content class="dialog" preventScroll={false} interactOutsideBehavior="ignore">
      <header><Dialog.Title level={2}>Settings</Dialog.Title></header>
      {#if store.current}
        <SettingsEditor settings={store.current} {store} />
      {:else}
        <div class="waiting">
          {#if store.failure}
            <Notice tone="bad" message={store.failure}>
              <Button size="small" onclick={() => store.load()}>Try again</Button>
            </Notice>
          {:else}
            <Notice tone="calm" message="Reading your settings. Your computer may ask you to unlock its saved passwords." />
          {/if}
        </div>
      {/if}
      <div class="close">
        <Button variant="quiet" size="icon" aria-label="Close" onclick={() => (store.open = false)}><X size={17} /></Button>
      </div>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  header {
    padding: 18px 24px 8px;
    font-size: 18px;
    font-weight: 600;
  }

  .waiting {
    padding: 8px 24px 24px;
  }

  .close {
    position: absolute;
    top: 16px;
    right: 16px;
  }
</style>
