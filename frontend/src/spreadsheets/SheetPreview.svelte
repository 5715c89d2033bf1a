<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import type { TablePreview } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'
  import { answersTo } from './answers'
  import { Corrections } from './corrections'
  import type { Importing } from './importing.svelte'
  import SampleTable from './SampleTable.svelte'
  import SheetGrid from './SheetGrid.svelte'

  /** `optional` is set for a table that can be left out, because its file has others. */
  let {
    importing,
    path,
    table,
    optional,
  }: { importing: Importing; path: string; table: TablePreview; optional: boolean } = $props()

  const corrections = $derived(new Corrections(importing, path, table))
  const { choices, ofSheet } = $derived(corrections)
  const isSplit = $derived(
    importing.previews.some(
      (file) => file.path === path && file.tables.some(({ sheet, key }) => sheet === table.sheet && key !== table.key),
    ),
  )
  // One answer settles every column with the same doubt, so each doubt is asked about once.
  const questions = $derived(
    table.questions.filter(({ about }, index, all) => all.findIndex((other) => other.about === about) === index),
  )
</script>

{#snippet option(label: string, checked: boolean, onchange: (checked: boolean) => unknown)}
  <label class="aside"><input type="checkbox" bind:checked={() => checked, onchange} /> {label}</label>
{/snippet}

<div class="card">
  <header>
    <h4 class="one-line">
      {#if optional}
        <label>
          <input type="checkbox" bind:checked={() => !choices.skip, (used) => corrections.set({ skip: !used })} />
          {table.name}
        </label>
      {:else}
        {table.name}
      {/if}
      <span class="aside">{countOf(table.rows, 'row')}, {countOf(table.columns.length, 'column')}</span>
    </h4>
    {#if !choices.skip}
      {#if !table.tidy}
        {@render option('Keep totals and notes as rows', choices.keep_all, (keep_all) => corrections.set({ keep_all }))}
      {/if}
      {#if table.can_unpivot}
        {@render option('Turn the periods into rows', !!choices.unpivot, (unpivot) => corrections.set({ unpivot }))}
      {/if}
      {#if isSplit || ofSheet.whole}
        {@render option('Read the sheet as one table', !!ofSheet.whole, (whole) => corrections.keepWhole(whole))}
      {/if}
    {/if}
  </header>
  {#if !choices.skip}
    {#each questions as question (question.about)}
      <div class="question">
        <Notice
          tone="caution"
          title="What does “{question.example.text}” mean?"
          message="It stands in “{question.column}” on line {question.example
            .number}, and the file does not show which is meant."
        >
          {#each answersTo(question) as { reading, name } (reading)}
            <Button size="small" onclick={() => importing.correct(path, { [question.about]: reading })}>{name}</Button>
          {/each}
        </Notice>
      </div>
    {/each}
    {#if !table.tidy}<SheetGrid {table} {corrections} />{/if}
    <SampleTable {table} {corrections} />
    {#each table.checks as check, index (index)}<p class="check"><CircleCheck size={15} />{check}</p>{/each}
    {#if table.notes.length > 0}
      <ul aria-label="Notes on {table.name}">
        {#each table.notes as note, index (index)}<li>{note}</li>{/each}
      </ul>
    {/if}
  {/if}
</div>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 14px;
    min-height: 52px;
    padding: 8px 8px 8px 14px;
  }

  h4 {
    flex: 1 1 180px;
    font-size: 14px;
    font-weight: 600;
  }

  h4 span {
    margin-left: 6px;
    font-weight: 400;
  }

  input {
    vertical-align: -2px;
  }

  .check {
    display: flex;
    align-items: center;
    gap: 7px;
    padding: 8px 14px;
    border-top: 1px solid var(--line);
    color: var(--good);
    font-size: 13px;
  }

  .question {
    padding: 0 8px 8px;
  }

  ul {
    margin: 0;
    padding: 9px 14px 9px 30px;
    border-top: 1px solid var(--line);
    color: var(--text-soft);
    font-size: 13px;
    overflow-wrap: anywhere;
  }
</style>
