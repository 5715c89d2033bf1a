<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down'
  import ArrowUp from '@lucide/svelte/icons/arrow-up'
  import type { ColumnLayout } from './columns'

  interface Props {
    column: ColumnLayout | undefined
    index: number
    start: number
    size: number
    /** Undefined unless the rows are sorted by this column. */
    descending: boolean | undefined
    onsort: () => void
    onresize: (width: number) => void
  }

  let { column, index, start, size, descending, onsort, onresize }: Props = $props()

  const NARROWEST = 48
  const KEY_STEP = 24

  let grabbed: { x: number; size: number } | undefined
  const resize = (width: number) => onresize(Math.max(NARROWEST, Math.round(width)))

  function grab(event: PointerEvent & { currentTarget: HTMLElement }) {
    event.currentTarget.setPointerCapture(event.pointerId)
    grabbed = { x: event.clientX, size }
  }

  function resizeByKey(event: KeyboardEvent) {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key]
    if (!step || !event.shiftKey) return
    event.preventDefault()
    resize(size + step)
  }
</script>

<div
  role="columnheader"
  aria-colindex={index + 1}
  aria-sort={descending === undefined ? undefined : descending ? 'descending' : 'ascending'}
  style:left="{start}px"
  style:width="{size}px"
>
  <button class={{ end: column?.alignEnd }} title="Sort by {column?.name}" onclick={onsort} onkeydown={resizeByKey}>
    <span class="one-line">{column?.title}</span>
    {#if descending}<ArrowDown size={13} />{:else if descending === false}<ArrowUp size={13} />{/if}
  </button>
  <span
    class="edge"
    aria-hidden="true"
    onpointerdown={grab}
    onpointermove={({ clientX }) => grabbed && resize(grabbed.size + clientX - grabbed.x)}
    onlostpointercapture={() => (grabbed = undefined)}
  ></span>
</div>

<style>
  div {
    position: absolute;
    top: 0;
    color: var(--text-soft);
    font-size: 12.5px;
    font-weight: 600;
  }

  div[aria-sort] {
    color: var(--accent-text);
  }

  button {
    display: flex;
    align-items: center;
    gap: 3px;
    width: 100%;
    padding: 0 8px 0 16px;
    outline-offset: -2px;
  }

  .end {
    flex-direction: row-reverse;
    padding: 0 16px 0 8px;
  }

  .edge {
    position: absolute;
    inset: 6px 0 6px auto;
    width: 8px;
    border-right: 1px solid var(--line);
    cursor: col-resize;
    touch-action: none;
  }

  .edge:hover {
    border-right: 2px solid var(--accent-text);
  }
</style>
