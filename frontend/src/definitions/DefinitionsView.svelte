<script lang="ts">
  import Undo from '@lucide/svelte/icons/undo-2'
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import { savingFor } from '../export/saving.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { getDefinitions } from './context'
  import DefinitionList from './DefinitionList.svelte'
  import type { Review } from './review.svelte'
  import ReviewCards from './ReviewCards.svelte'

  let { review }: { review: Review } = $props()

  const saving = savingFor(getBackend())
  const definitions = getDefinitions()
  const { current, task, said } = $derived(definitions)
  let chooser: HTMLInputElement

  // Someone who comes back to look a definition up should not have to scroll past the cards.
  const listComesFirst = (definitions.current?.lines.length ?? 0) > 0

  async function addChosen() {
    const file = chooser.files?.[0]
    if (file) await definitions.addFrom(file)
    chooser.value = ''
  }

  onMount(() => void definitions.look())
</script>

<header class="page-heading">
  <h1>Definitions</h1>
  <p class="aside">Say once what your data means, and every answer follows it.</p>
  <input bind:this={chooser} type="file" accept=".yaml,.yml" hidden onchange={addChosen} />
  <Button size="small" variant="quiet" onclick={() => chooser.click()}>Import</Button>
  {#if current?.lines.length}
    <Button size="small" variant="quiet" onclick={() => saving.definitions(definitions.database)}>Export</Button>
  {/if}
</header>

<div class="page">
  {#if current?.problem}
    <Notice tone="bad" title="No question can be answered until this is corrected" message={current.problem}>
      <Button size="small" onclick={() => definitions.look()}>Read the file again</Button>
    </Notice>
  {:else if current}
    {#if listComesFirst}<DefinitionList />{/if}
    <ReviewCards {review} />
    {#if !listComesFirst}<DefinitionList />{/if}
    {#if current.lines.length > 0}<p class="aside">Kept in {current.file}</p>{/if}
  {/if}
</div>

{#if (task.failure && !definitions.editing) || said}
  <footer>
    {#if task.failure && !definitions.editing}
      <Notice tone="bad" message={task.failure} />
    {:else}
      <p role="status" dir="auto">{said}</p>
    {/if}
    {#if current?.can_undo}
      <Button size="small" disabled={task.busy} onclick={() => definitions.undo()}><Undo size={14} />Undo</Button>
    {/if}
  </footer>
{/if}

<style>
  .page {
    display: grid;
    flex: 1 1 0;
    grid-auto-rows: max-content;
    grid-template-columns: minmax(0, var(--reading-width));
    gap: 22px;
    padding: 2px calc(var(--gutter) - var(--scroll-bar)) 28px var(--gutter);
    overflow-y: scroll;
  }

  footer {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px var(--gutter);
    border-top: 1px solid var(--line);
    background: var(--panel);
    overflow-wrap: anywhere;
  }
</style>
