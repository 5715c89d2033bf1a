<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import Square from '@lucide/svelte/icons/square'
  import Telescope from '@lucide/svelte/icons/telescope'
  import { onMount } from 'svelte'
  import Button from '../ui/Button.svelte'

  interface Props {
    text: string
    placeholder: string
    running: boolean
    onsend: (isGoal: boolean) => void
    onstop: () => void
  }

  let { text = $bindable(), placeholder, running, onsend, onstop }: Props = $props()

  // WebKit ends a composition before the Enter that confirms it, and marks that key only by this code.
  const COMPOSITION_KEY_CODE = 229

  let field: HTMLTextAreaElement

  export function focus() {
    field.focus()
  }

  onMount(focus)

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === COMPOSITION_KEY_CODE) return
    event.preventDefault()
    onsend(event.ctrlKey || event.metaKey)
  }

  function thenFocus(action: () => void) {
    action()
    focus()
  }
</script>

<div class="box">
  <div class="field" data-text={text || placeholder}>
    <textarea
      bind:this={field}
      bind:value={text}
      rows="1"
      dir="auto"
      aria-label="Your question"
      {placeholder}
      onkeydown={sendOnEnter}></textarea>
  </div>
  {#if running}
    <Button title="Stop (Esc)" aria-keyshortcuts="Escape" onclick={() => thenFocus(onstop)}>
      <Square size={11} fill="currentColor" />Stop
    </Button>
  {:else}
    <Button
      variant="quiet"
      title="Break a broad goal into several questions, and get a report (Ctrl+Enter)"
      disabled={!text.trim()}
      onclick={() => thenFocus(() => onsend(true))}
    >
      <Telescope size={16} />Investigate
    </Button>
    <Button
      variant="primary"
      title="Ask (Enter)"
      disabled={!text.trim()}
      onclick={() => thenFocus(() => onsend(false))}
    >
      Ask<ArrowUp size={16} />
    </Button>
  {/if}
</div>

<style>
  .box {
    display: flex;
    align-items: end;
    gap: 8px;
    padding: 8px 8px 8px 16px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
  }

  .box:has(textarea:focus) {
    border-color: var(--accent-text);
    box-shadow: 0 0 0 3px var(--accent-wash);
  }

  /* A hidden copy of the text gives the field its height. */
  .field {
    display: grid;
    flex: 1;
    min-width: 0;
    font-size: 15px;
    line-height: 22px;
  }

  .field::after {
    content: attr(data-text) ' ';
    overflow: hidden;
    visibility: hidden;
  }

  .field::after,
  textarea {
    grid-area: 1 / 1;
    max-height: 168px;
    padding: 7px 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  textarea {
    border: 0;
    outline: none;
    background: none;
    resize: none;
  }

  @media (max-width: 560px) {
    .box {
      flex-wrap: wrap;
      justify-content: end;
      row-gap: 0;
    }

    .field {
      flex-basis: 100%;
    }
  }
</style>
