<script lang="ts">
  import { untrack } from 'svelte'
  import Progress from '../answer/Progress.svelte'
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { Result, Waterfall } from '../bridge/types'
  import type { Pointed } from '../chart/shape'
  import type { Sheet } from '../grid/sheet.svelte'
  import Choice from '../ui/Choice.svelte'
  import Notice from '../ui/Notice.svelte'
  import { rowOptions } from './points'
  import WaterfallView from './WaterfallView.svelte'

  /** `from` is the sheet's own result or the one that it shows, and `start` a cell of that. */
  let { sheet, from, start }: { sheet: Sheet; from: Result; start: Pointed } = $props()

  const backend = getBackend()
  const form = $state(untrack(() => ({ row: String(start.row), column: String(start.column), against: 'period' })))
  const rows = $derived(rowOptions(from, start))
  const measures = $derived(
    from.columns.flatMap(({ role, title }, index) => (role === 'measure' ? { value: String(index), name: title } : [])),
  )
  let explaining = $state.raw<Promise<Waterfall>>()

  $effect(() => {
    const job = sheet.job()
    const point = { row: Number(form.row), column: Number(form.column), year_before: form.against === 'year' }
    let pending = true
    const call = backend.why(job, { ...point, answered: sheet.original.id, shown: from.id })
    explaining = call
    call.finally(() => (pending = false)).catch(() => undefined)
    return () => void (pending && backend.stop(job.run).catch(() => undefined))
  })
</script>

<div class="dialog-body">
  <div class="pair">
    {#if measures.length > 1}<Choice label="Figure" options={measures} bind:value={form.column} />{/if}
    {#if rows.length > 1}<Choice label="For" options={rows} bind:value={form.row} />{/if}
    <Choice
      label="Compared with"
      options={[
        { value: 'period', name: 'The period before' },
        { value: 'year', name: 'A year before' },
      ]}
      bind:value={form.against}
    />
  </div>
  {#await explaining}
    <Progress activity="Splitting the change" startedAt={Date.now()} />
  {:then change}
    {#if change}
      <p>{change.summary}</p>
      {#each change.remarks as remark (remark)}<Notice tone="caution" message={remark} />{/each}
      <div><WaterfallView {change} /></div>
      <p class="aside">This shows where the change lies, and not what caused it. No model was used.</p>
    {/if}
  {:catch failure}
    <Notice tone="caution" message={toProblem(failure).message} />
  {/await}
</div>

<style>
  .dialog-body {
    gap: 10px;
  }
</style>
