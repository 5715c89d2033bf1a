<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import FirstLook from '../definitions/FirstLook.svelte'
  import ModelChoices from '../setup/ModelChoices.svelte'
  import type { ModelSetup } from '../setup/setup.svelte'
  import Contents from '../tables/Contents.svelte'
  import Notice from '../ui/Notice.svelte'
  import OfferNotice from '../workspace/OfferNotice.svelte'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'

  let { open, setup, onask }: { open: OpenDatabase; setup: ModelSetup; onask: (question: string) => void } = $props()

  const { database } = $derived(open)
</script>

<div class="welcome">
  <header>
    <h1>What would you like to know?</h1>
    <Contents {database} onbrowse={(table) => (open.view = table)} />
  </header>

  {#if database.notice}<Notice tone="caution" message={database.notice} />{/if}
  {#if open.offer}<OfferNotice {open} offer={open.offer} />{/if}
  {#if setup.settings.needsModel}<ModelChoices {setup} />{/if}

  <ul class="plain-list" aria-label="Suggested questions">
    {#each database.suggestions.filter((question) => !open.privacy.isHiddenIn(question)) as question, index (index)}
      <li><button onclick={() => onask(question)}>{question}<ArrowRight size={15} /></button></li>
    {/each}
  </ul>

  <FirstLook {open} />
</div>

<style>
  .welcome {
    display: grid;
    align-content: center;
    gap: 20px;
    max-width: 720px;
    min-height: 100%;
    margin: auto;
    padding: 24px 0;
  }

  header {
    color: var(--text-soft);
    font-size: 15px;
    overflow-wrap: anywhere;
    text-align: center;
  }

  h1 {
    color: var(--text);
    font-size: 27px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 240px), 1fr));
    gap: 10px;
  }

  li:last-child:nth-child(odd) {
    grid-column: 1 / -1;
  }

  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    width: 100%;
    height: 100%;
    padding: 11px 16px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  button :global(svg) {
    color: var(--accent-text);
  }

  button:hover {
    border-color: var(--accent-text);
  }
</style>
