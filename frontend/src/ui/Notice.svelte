<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Snippet } from 'svelte'

  interface Props {
    tone: 'calm' | 'good' | 'caution' | 'bad'
    title?: string
    message: string
    /** Buttons for the next step. */
    children?: Snippet
  }

  let { tone, title, message, children }: Props = $props()

  const icons = { calm: Info, good: CircleCheck, caution: TriangleAlert, bad: CircleAlert }
  const Icon = $derived(icons[tone])
</script>

<div class={['notice', tone]} role={tone === 'bad' ? 'alert' : 'status'}>
  <span class="icon"><Icon size={17} /></span>
  <div class="body">
    {#if title}<p class="title">{title}</p>{/if}
    <p>{message}</p>
    {#if children}<div class="actions">{@render children()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: 11px;
    padding: 12px 15px;
    border-radius: 11px;
    background: var(--wash);
    text-align: start;
  }

  .calm {
    --wash: var(--accent-wash);
    --ink: var(--accent-text);
  }

  .good {
    --wash: var(--good-wash);
    --ink: var(--good);
  }

  .caution {
    --wash: var(--caution-wash);
    --ink: var(--caution);
  }

  .bad {
    --wash: var(--bad-wash);
    --ink: var(--bad);
  }

  .icon {
    display: flex;
    padding-top: 2px;
    color: var(--ink);
  }

  .body {
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .title {
    font-weight: 600;
  }

  .actions:has(:global(button)) {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin: 10px 0 2px;
  }
</style>
