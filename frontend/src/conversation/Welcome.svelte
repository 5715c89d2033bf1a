<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import type { Database } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'

  interface Props {
    database: Database
    needsModel: boolean
    onsettings: () => void
    onask: (question: string) => void
  }

  let { database, needsModel, onsettings, onask }: Props = $props()
</script>

<div class="welcome">
  <header>
    <h1>What would you like to know?</h1>
    <p>{database.name} has {countOf(database.tables.length, 'table')}. Ask as you would ask a colleague.</p>
  </header>

  {#if needsModel}
    <Notice
      tone="calm"
      title="One step before your first question"
      message="Choose the AI model that will answer: an online service, or one on this computer."
    >
      <Button variant="primary" size="small" onclick={onsettings}>Choose a model</Button>
    </Notice>
  {/if}

  <ul class="plain-list" aria-label="Suggested questions">
    {#each database.suggestions as question, index (index)}
      <li><button onclick={() => onask(question)}>{question}<ArrowRight size={15} /></button></li>
    {/each}
  </ul>
</div>

<style>
  .welcome {
    display: grid;
    align-content: center;
    gap: 24px;
    max-width: 680px;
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
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }

  li:last-child:nth-child(odd) {
    grid-column: span 2;
  }

  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    width: 100%;
    height: 100%;
    padding: 14px 16px;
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
