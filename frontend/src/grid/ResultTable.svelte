<script lang="ts">
  import Funnel from '@lucide/svelte/icons/funnel'
  import Sigma from '@lucide/svelte/icons/sigma'
  import TrendingUpDown from '@lucide/svelte/icons/trending-up-down'
  import { onDestroy, untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Place, Result } from '../bridge/types'
  import { labelOf, likeliestPoint } from '../change/points'
  import Why from '../change/Why.svelte'
  import type { Pointed } from '../chart/shape'
  import ExportMenu, { type Picture } from '../export/ExportMenu.svelte'
  import { savingFor } from '../export/saving.svelte'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { countOf } from '../values/quantities'
  import CellViewer from './CellViewer.svelte'
  import type { Block } from './cursor'
  import Filters from './Filters.svelte'
  import RowsBehind, { type Total } from './RowsBehind.svelte'
  import { ROW_HEIGHT, VISIBLE_ROWS } from './rowScroll.svelte'
  import { Sheet } from './sheet.svelte'
  import Statistics from './Statistics.svelte'

  /** The table keeps the result that it was created with, so wrap it in a key block on the result's id. */
  interface Props {
    database: string
    title: string
    result: Result
    lit?: Place[]
    picture?: Picture
    /** Makes the table fill the height of its parent, which must be a flex column. */
    fill?: boolean
    /** Shows only the footer. It is for a result that a chart already shows. */
    folded?: boolean
    summarised?: boolean
    /** Offers to explain the change in a figure, which only an answer's own result can. */
    explains?: boolean
  }

  let {
    database,
    title,
    result,
    lit = [],
    picture,
    fill = false,
    folded = false,
    summarised = false,
    explains = false,
  }: Props = $props()

  const backend = getBackend()
  const sheet = untrack(() => new Sheet(database, result, backend))
  const saving = savingFor(backend)
  const rows = $derived(sheet.rows)
  const isOriginal = $derived(sheet.shown === sheet.original)
  let height = $state(0)
  // The heading and a scroll bar together are as high as a row and a half.
  const visible = $derived(fill ? Math.max(2, Math.floor(height / ROW_HEIGHT - 1.4)) : VISIBLE_ROWS)
  let viewed = $state.raw<Place>()
  let total = $state.raw<Total>()
  let explained = $state.raw<Total>()

  onDestroy(() => sheet.close())

  export function showBehind(point: Pointed, from = result) {
    const cells = (from === sheet.shown ? rows.at(point.row) : from.preview.rows[point.row]) ?? []
    total = { from, point: { ...point, label: labelOf(result, cells) || point.label } }
  }

  function explain({ from, point }: Total) {
    total = undefined
    explained = { from, point }
  }

  const copy = (block: Block, headings: boolean) => saving.copy(() => sheet.copy(block, headings))
</script>

{#if !folded}
  {#if sheet.filters.length > 0}<Filters {sheet} />{/if}
  <div class={{ fill }} bind:clientHeight={height}>
    {#if rows.total === 0 && rows.complete}
      <p class="nothing">{isOriginal ? 'No rows to show' : 'No row matches the filter'}</p>
    {:else}
      {#await import('./Grid.svelte') then { default: Grid }}
        <Grid
          {rows}
          {visible}
          lit={isOriginal ? lit : []}
          sort={sheet.sort}
          onsort={(column) => sheet.sortBy(column)}
          oncopy={copy}
          onview={(place) => (viewed = place)}
          onbehind={(place) => showBehind(place, sheet.shown)}
        />
      {/await}
    {/if}
  </div>
{/if}
<footer>
  {#if sheet.arranging}<Spinner label="Arranging the rows" />{/if}
  <span class="count" role="status">
    {#if !folded || rows.total > 1}
      {sheet.arrangement.filters.length > 0 && !isOriginal
        ? countOf(rows.total, 'matching row')
        : countOf(rows.total, 'row')}{rows.complete ? '' : ' so far…'}
    {/if}
  </span>
  {#if explains}
    <Button
      size="small"
      variant="quiet"
      title="Split the change since the period before"
      onclick={() => explain({ from: result, point: likeliestPoint(result) })}
    >
      <TrendingUpDown size={14} />Why?
    </Button>
  {/if}
  {#if !folded && result.preview.total > 1}
    <Button size="small" variant="quiet" onclick={() => sheet.filters.push({ column: -1, text: '' })}>
      <Funnel size={14} />Filter
    </Button>
    <Button size="small" variant="quiet" aria-expanded={summarised} onclick={() => (summarised = !summarised)}>
      <Sigma size={14} />Statistics
    </Button>
  {/if}
  <ExportMenu
    {sheet}
    {saving}
    {title}
    {picture}
    oncopy={() => copy({ row: 0, end_row: rows.total, column: 0, end_column: result.columns.length }, true)}
  />
</footer>
{const sortFailure = $derived(sheet.filters.length === 0 ? sheet.failure : '')}
{#if rows.notice || rows.failure || sortFailure}
  <p class="caution" role="status">
    {rows.notice}
    {rows.failure || sortFailure}
    {#if rows.failure}<Button size="small" onclick={() => rows.retry()}>Try again</Button>{/if}
  </p>
{/if}
{#if summarised && !folded}<Statistics {database} result={{ ...result, id: sheet.shown.id }} />{/if}

<Modal
  title={result.columns[viewed?.column ?? 0]?.title ?? ''}
  bind:open={() => viewed !== undefined, () => (viewed = undefined)}
>
  {#if viewed}<CellViewer {sheet} place={viewed} />{/if}
</Modal>
{#if total}<RowsBehind {database} bind:total onwhy={explains ? explain : undefined} />{/if}
<Modal title="Why did it change?" wide bind:open={() => !!explained, () => (explained = undefined)}>
  {#if explained}<Why {sheet} from={explained.from} start={explained.point} />{/if}
</Modal>

<style>
  .fill {
    flex: 1 1 0;
    min-height: 110px;
    overflow: hidden;
  }

  .nothing {
    padding: 22px;
    color: var(--text-quiet);
    text-align: center;
  }

  footer {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 2px;
    padding: 3px 6px 3px 16px;
    border-top: 1px solid var(--line);
    color: var(--text-quiet);
    font-size: 12px;
  }

  .count {
    flex: 1;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .caution {
    padding: 0 16px 8px;
    color: var(--caution);
    font-size: 12px;
  }
</style>
