<script lang="ts">
  import { untrack } from 'svelte'
  import type { Place } from '../bridge/types'
  import { VirtualList } from '../ui/virtualList.svelte'
  import { locale } from '../values/locale'
  import { stretchWidths, widthOf } from './columns'
  import { moveCursor, type Cursor } from './cursor'
  import GridCell from './GridCell.svelte'
  import type { ResultRows } from './rows.svelte'
  import { ROW_HEIGHT, RowScroll, VISIBLE_ROWS } from './rowScroll.svelte'

  let { rows, lit }: { rows: ResultRows; lit: Place[] } = $props()

  const id = $props.id()
  let scroller = $state<HTMLElement | null>(null)
  let room = $state(0)
  let cursor = $state.raw<Cursor>({ row: 0, column: 0 })

  const scroll = new RowScroll(() => rows.total)
  const shownRows = $derived(Array.from({ length: scroll.end - scroll.first }, (_, index) => scroll.first + index))
  const numbered = $derived(rows.total > VISIBLE_ROWS)
  const gutter = $derived(numbered ? widthOf(rows.total.toLocaleString(locale).length) - 20 : 0)
  const widths = $derived(stretchWidths(rows.columns, room - gutter))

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

  $effect(() => {
    const { first, end } = scroll
    untrack(() => rows.want(first, end))
  })

  $effect(() => {
    const [first] = lit
    if (first) untrack(() => reveal(first))
  })

  function reveal({ row, column }: Place) {
    if (scroller) scroller.scrollTop = scroll.reveal(row)
    across.reveal(column)
  }

  function onkeydown(event: KeyboardEvent) {
    const moved = moveCursor(cursor, event, { row: rows.total - 1, column: widths.length - 1 })
    if (!moved) return
    event.preventDefault()
    cursor = moved
    reveal(moved)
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
  aria-rowcount={rows.complete ? rows.total + 1 : -1}
  aria-colcount={widths.length}
  aria-activedescendant="{id}-{cursor.row}-{cursor.column}"
  style:--row-height="{ROW_HEIGHT}px"
  style:--visible-rows={VISIBLE_ROWS}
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
      {const column = $derived(rows.columns[index])}
      <div
        class={['heading one-line', { end: column?.alignEnd }]}
        role="columnheader"
        aria-colindex={index + 1}
        title={column?.name}
        style:left="{start}px"
        style:width="{size}px"
      >
        {column?.title}
      </div>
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
            onpoint={() => (cursor = { row, column: index })}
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
  }

  .numbered {
    overflow-y: scroll;
  }

  .scrolls-across {
    --bar-below: var(--scroll-bar);

    overflow-x: scroll;
  }

  .grid:focus-visible {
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

  .heading {
    position: absolute;
    top: 0;
    padding: 0 16px;
    color: var(--text-soft);
    font-size: 12.5px;
    font-weight: 600;
  }

  .end {
    text-align: end;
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
    -webkit-user-select: none;
    user-select: none;
  }
</style>
