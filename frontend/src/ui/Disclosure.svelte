<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { tick, type Snippet } from 'svelte'

  let { label, children }: { label: string; children: Snippet } = $props()

  // The children stay once they have been shown, so that a form still checks the fields that are folded away.
  let shown = $state(false)

  async function reveal({ currentTarget }: { currentTarget: HTMLDetailsElement }) {
    shown = true
    await tick()
    if (currentTarget.open) currentTarget.scrollIntoView({ block: 'nearest' })
  }

  function showInvalid({ currentTarget, target }: Event & { currentTarget: HTMLDetailsElement }) {
    if (currentTarget.open || !(target instanceof HTMLInputElement)) return
    currentTarget.open = true
    // WebKit points to a field only if it was already laid out when the form was checked.
    requestAnimationFrame(() => setTimeout(() => target.reportValidity()))
  }
</script>

<details ontoggle={reveal} oninvalidcapture={showInvalid}>
  <summary><ChevronRight size={15} />{label}</summary>
  {#if shown}{@render children()}{/if}
</details>

<style>
  details {
    scroll-margin: 28px;
  }

  summary {
    display: flex;
    align-items: center;
    gap: 5px;
    width: fit-content;
    padding: 2px 6px 2px 0;
    border-radius: 6px;
    color: var(--text-quiet);
    font-size: 13px;
    font-weight: 500;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    color: var(--text);
  }

  details[open] > summary :global(svg) {
    transform: rotate(90deg);
  }
</style>
