<script lang="ts">
  import { untrack } from 'svelte'
  import type { Arrangement, Place } from '../bridge/types'
  import { VirtualList } from '../ui/virtualList.svelte'
  import { locale } from '../values/locale'
  import { stretchWidths, widthOf } from './columns'
  import { blockBetween, moveCursor, type Block, type Cursor } from './cursor'
  import GridCell from './GridCell.svelte'
  import GridHeading from './GridHeading.svelte'
  import type { ResultRows } from './rows.svelte'
  import { ROW_HEIGHT, RowScroll } from './rowScroll.svelte'

  interface Props {
    rows: ResultRows
    lit: Place[]
    visible: number
    sort: Arrangement['sort']
    onsort: (column: number) => void
    oncopy: (block: Block, headings: boolean) => void
    onview: (place: Place) => void
    onbehind: (place: Place) => void
  }

  let { rows, lit, visible, sort, onsort, oncopy, onview, onbehind }: Props = $props()

  const id = $props.id()
  let scroller = $state<HTMLElement | null>(null)
  let room = $state(0)
  let cursor = $state.raw<Cursor>({ row: 0, column: 0 })
  let anchor = $state.raw<Cursor>({ row: 0, column: 0 })
  const selected = $derived(blockBetween(anchor, cursor))
  const setWidths: Record<number, number> = $state({})

  const scroll = new RowScroll(
    () => rows.total,
    () => visible,
  )
  const shownRows = $derived(
    Array.from({ length: Math.max(0, scroll.end - scroll.first) }, (_, index) => scroll.first + index),
  )
  const numbered = $derived(rows.total > visible)
  const gutter = $derived(numbered ? widthOf(rows.total.toLocaleString(locale).length) - 20 : 0)
  const widths = $derived(stretchWidths(rows.columns, room - gutter, setWidths))

  const across = new VirtualList(() => {
    const sizes = widths
    return {
      horizontal: true,
      count: sizes.length,
      paddingStart: gutter,
      scrollPaddingStart: gutter,
      overscan: 3,
      estimateSize: (index) => sizes[index] ?? 0,
      // A new key function is what makes the virtualiser read the sizes again.
      getItemKey: (index) => index,
      getScrollElement: () => scroller,
    }
  })

  const scrollsAcross = $derived(across.size > room + 1)

  // When the rows are replaced, as after a sort, the view goes back to the top.
  $effect(() => {
    void rows
    untrack(() => {
      anchor = cursor = { row: 0, column: cursor.column }
      if (scroller) scroller.scrollTop = scroll.reveal(0)
    })
  })

  $effect(() => {
    const [shown, { first, end }] = [rows, scroll]
    untrack(() => shown.want(first, end))
  })

  $effect(() => {
    const [first] = lit
    if (first) untrack(() => reveal(first))
  })

  function reveal({ row, column }: Place) {
    if (scroller) scroller.scrollTop = scroll.reveal(row)
    across.reveal(column)
  }

  function moveTo(place: Cursor, extend: boolean) {
    cursor = place
    if (!extend) anchor = place
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.target !== scroller) return
    const last = { row: rows.total - 1, column: widths.length - 1 }
    const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase()
    const moved = moveCursor(cursor, event, last)
    if (moved) {
      moveTo(moved, event.shiftKey)
      reveal(moved)
    } else if (command === 'a') {
      anchor = last
      cursor = { row: 0, column: 0 }
    } else if (command === 'c') {
      oncopy(selected, rows.total > 1 && selected.end_row - selected.row === rows.total)
    } else if (event.key === 'Enter') {
      if (rows.columns[cursor.column]?.total) onbehind(cursor)
      else onview(cursor)
    } else return
    event.preventDefault()
  }

  function onwheel(event: WheelEvent) {
    if (!scroller || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return
    event.preventDefault()
    scroller.scrollTop = scroll.moveBy(event.deltaY)
  }
</script>

<div
  class={['grid', { numbered, 'scrolls-across': scrollsAcross }]}
  role="grid"
  tabindex="0"
  aria-label="Result"
  aria-readonly="true"
  aria-multiselectable="true"
  aria-rowcount={rows.complete ? rows.total + 1 : -1}
  aria-colcount={widths.length}
  aria-activedescendant={shownRows.includes(cursor.row) ? `${id}-${cursor.row}-${cursor.column}` : undefined}
  style:--row-height="{ROW_HEIGHT}px"
  style:--visible-rows={visible}
  style:--gutter="{gutter}px"
  style:--width="{across.size}px"
  bind:this={scroller}
  bind:clientWidth={room}
  onscroll={({ currentTarget }) => scroll.follow(currentTarget.scrollTop)}
  onwheel={scroll.compressed ? onwheel : undefined}
  {onkeydown}
>
  <div class="head row" role="row" aria-rowindex={1}>
    {#if numbered}<span class="number" aria-hidden="true"></span>{/if}
    {#each across.items as { index, start, size } (index)}
      <GridHeading
        column={rows.columns[index]}
        {index}
        {start}
        {size}
        descending={sort?.column === index ? sort.descending : undefined}
        onsort={() => onsort(index)}
        onresize={(width) => (setWidths[index] = width)}
      />
    {/each}
  </div>
  <div class="body" role="rowgroup" style:height="{scroll.bodyHeight}px">
    {#each shownRows as row (row)}
      <div class="row" role="row" aria-rowindex={row + 2} style:top="{scroll.topOf(row)}px">
        {#if numbered}<span class="number" aria-hidden="true">{(row + 1).toLocaleString(locale)}</span>{/if}
        {#each across.items as { index, start, size } (index)}
          <GridCell
            id="{id}-{row}-{index}"
            cell={rows.at(row)?.[index]}
            column={rows.columns[index]}
            {index}
            {start}
            {size}
            active={cursor.row === row && cursor.column === index}
            lit={lit.some((place) => place.row === row && place.column === index)}
            selected={row >= selected.row &&
              row < selected.end_row &&
              index >= selected.column &&
              index < selected.end_column}
            onpoint={(extend) => moveTo({ row, column: index }, extend)}
            onview={() => onview({ row, column: index })}
            onbehind={() => onbehind({ row, column: index })}
          />
        {/each}
      </div>
    {/each}
  </div>
</div>

<style>
  .grid {
    --bar-below: 0px;

    max-height: calc(var(--row-height) * (var(--visible-rows) + 1) + var(--bar-below));
    overflow: hidden;
    outline: none;
    font-size: 13px;
    font-variant-numeric: tabular-nums;
    line-height: calc(var(--row-height) - 1px);
    -webkit-user-select: none;
    user-select: none;
  }

  .numbered {
    overflow-y: scroll;
  }

  .scrolls-across {
    --bar-below: var(--scroll-bar);

    overflow-x: scroll;
  }

  .grid:focus {
    --selected: var(--accent-wash);
    --cursor: var(--accent-text);
  }

  .row,
  .body {
    width: var(--width);
    min-width: 100%;
  }

  .body {
    position: relative;
    overflow: clip;
  }

  .row {
    position: absolute;
    height: var(--row-height);
    border-top: 1px solid var(--line);
    background: var(--raised);
  }

  .row:hover,
  .head {
    background: var(--stripe);
  }

  .head {
    position: sticky;
    z-index: 2;
    top: 0;
    border-top-color: transparent;
    box-shadow: 0 1px var(--line);
  }

  .number {
    position: sticky;
    z-index: 1;
    left: 0;
    display: block;
    width: var(--gutter);
    height: 100%;
    padding-right: 8px;
    background: inherit;
    color: var(--text-quiet);
    font-size: 11.5px;
    text-align: end;
  }
</style>
