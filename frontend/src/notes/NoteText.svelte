<script lang="ts">
  import type { Note } from '../bridge/types'
  import HeldBack from './HeldBack.svelte'

  let { note, heldBack }: { note: Note; heldBack?: string } = $props()
</script>

<p dir="auto">
  {#if note.kind === 'example'}
    Your confirmed answer to “{note.subject}”
  {:else}
    {#if note.subject}<strong>{note.subject}:</strong>{/if}
    {note.text}
  {/if}
  {#if note.unconfirmed}<span title="Written by the model, and not yet accepted">Unconfirmed</span>{/if}
  <HeldBack reason={heldBack} />
</p>

<style>
  p {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }

  span {
    display: inline-block;
    padding: 0 7px;
    border-radius: 9px;
    background: var(--caution-wash);
    color: var(--caution);
    font-size: 11px;
    font-weight: 500;
  }
</style>
