<script lang="ts">
  import type { Reading, TablePreview } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import Select from '../ui/Select.svelte'
  import { countOf } from '../values/quantities'
  import { answersTo } from './answers'
  import type { Importing } from './importing.svelte'
  import SampleTable from './SampleTable.svelte'

  /** `optional` is set for a sheet that can be left out, because its workbook has others. */
  let {
    importing,
    path,
    table,
    optional,
  }: { importing: Importing; path: string; table: TablePreview; optional: boolean } = $props()

  const choices = $derived(importing.sheet(path, table.sheet))
  const correct = (changes: Partial<typeof choices>) => importing.correctSheet(path, table.sheet, changes)
  const onread = (column: string, reading: Reading) => correct({ readings: { ...choices.readings, [column]: reading } })
  const headings = $derived([
    ...table.top.map(({ number, text }) => ({ value: String(number), name: `Headings on line ${number}: ${text}` })),
    { value: '-1', name: 'No headings' },
  ])
  // One answer settles every column with the same doubt, so each doubt is asked about once.
  const questions = $derived(
    table.questions.filter(({ about }, index, all) => all.findIndex((other) => other.about === about) === index),
  )
</script>

<div class="card">
  <header>
    <h4 class="one-line">
      {#if optional}
        <label>
          <input type="checkbox" bind:checked={() => !choices.skip, (used) => correct({ skip: !used })} />
          {table.name}
        </label>
      {:else}
        {table.name}
      {/if}
      <span class="aside">{countOf(table.rows, 'row')}, {countOf(table.columns.length, 'column')}</span>
    </h4>
    {#if !choices.skip}
      <label class="aside">
        <input type="checkbox" bind:checked={() => choices.keep_all, (keep_all) => correct({ keep_all })} />
        Keep totals and notes as rows
      </label>
      <div class="heading">
        <Select
          aria-label="Headings"
          options={headings}
          bind:value={() => String(table.heading), (line) => correct({ heading: Number(line) })}
        />
      </div>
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
    <SampleTable {table} {onread} />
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

  .heading {
    display: flex;
    width: 260px;
    max-width: 100%;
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
