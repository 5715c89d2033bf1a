<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { Dialog } from 'bits-ui'
  import type { Snippet } from 'svelte'
  import Button from './Button.svelte'

  interface Props {
    title: string
    open: boolean
    wide?: boolean
    /** The children exist only while the dialog is open. */
    children: Snippet
  }

  let { title, open = $bindable(), wide = false, children }: Props = $props()
</script>

<Dialog.Root bind:open>
  <Dialog.Portal>
    <Dialog.Overlay class="scrim" />
    <!-- Bits UI undoes its scroll lock with a style attribute, which the content security policy refuses. -->
    <Dialog.Content class={['dialog', { wide }]} preventScroll={false} interactOutsideBehavior="ignore">
      <header><Dialog.Title level={2} class="one-line">{title}</Dialog.Title></header>
      {@render children()}
      <div class="close">
        <Button variant="quiet" size="icon" aria-label="Close" onclick={() => (open = false)}><X size={17} /></Button>
      </div>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  header {
    padding: 18px 56px 8px 24px;
    font-size: 18px;
    font-weight: 600;
  }

  .close {
    position: absolute;
    top: 16px;
    right: 16px;
  }
</style>
