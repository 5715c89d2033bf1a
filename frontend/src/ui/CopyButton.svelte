<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Copy from '@lucide/svelte/icons/copy'
  import { getBackend } from '../bridge/context'
  import Button from './Button.svelte'

  let { text }: { text: string } = $props()

  const backend = getBackend()
  let label = $state<'Copy' | 'Copied' | 'Could not copy'>('Copy')

  async function copy() {
    try {
      await backend.copyText(text)
      label = 'Copied'
    } catch {
      label = 'Could not copy'
    }
    setTimeout(() => (label = 'Copy'), 2000)
  }
</script>

<Button variant="quiet" size="small" aria-live="polite" onclick={copy}>
  {#if label === 'Copied'}<Check size={14} />{:else}<Copy size={14} />{/if}
  {label}
</Button>
