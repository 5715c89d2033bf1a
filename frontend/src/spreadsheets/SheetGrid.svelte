<script lang="ts">
  import type { RowRole, ShownRow, TablePreview } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Select from '../ui/Select.svelte'
  import type { Corrections } from './corrections'

  let { table, corrections }: { table: TablePreview; corrections: Corrections } = $props()

  const roleNames: Record<RowRole, string> = {
    heading: 'Headings',
    data: 'Data',
    total: 'Total',
    section: 'Section',
    note: 'Note',
    dropped: 'Dropped',
  }

  const group = $props.id()
  let line = $state<number>()
  const chosen = $derived(table.shown.find((row) => row.line === line))
  const columns = $derived([...Array(Math.max(...table.shown.map(({ cells }) => cells.length))).keys()])
  const unshown = $derived(
    table.shown.filter(({ role }) => role === 'data').length < table.rows && !corrections.choices.unpivot,
  )

  /** Names a column as a spreadsheet does: A to Z, and then AA. */
  const lettersOf = (column: number): string =>
    column < 0 ? '' : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26))

  const cuts = $derived([
    { value: '', name: 'Split at a column…' },
    ...columns.slice(1).map((at) => ({ value: String(at), name: `Another table from ${lettersOf(table.left + at)}` })),
  ])
  const isInBody = (row: ShownRow) => row.line > table.heading && row.role !== 'heading'
</script>

<div class="tools">
  <p class="aside">
    {chosen
      ? `Line ${chosen.line}:`
      : `As it is in the file${unshown ? ', with its first rows' : ''}. Choose a line to correct it.`}
  </p>
  {#if chosen}
    {#if chosen.line === table.heading}
      <Button size="small" onclick={() => corrections.set({ heading: -1 })}>These are no headings</Button>
    {:else}
      <Button size="small" onclick={() => corrections.set({ heading: chosen.line })}>Use as the headings</Button>
    {/if}
    {#if isInBody(chosen)}
      <Button size="small" onclick={() => corrections.use(chosen, chosen.role === 'data' ? 'drop' : 'keep')}>
        {chosen.role === 'data' ? 'Drop this row' : 'Keep as data'}
      </Button>
      <Button size="small" onclick={() => corrections.use(chosen, 'split')}>Start another table here</Button>
    {/if}
  {/if}
  {#if columns.length > 1}
    <span>
      <Select
        small
        aria-label="Split at a column"
        options={cuts}
        bind:value={() => '', (at) => corrections.cutAt(Number(at))}
      />
    </span>
  {/if}
</div>

<div class="sheet">
  <table aria-label="{table.name} as it is in the file">
    <thead>
      <tr>
        <th scope="col">Line</th>
        <th scope="col">Taken for</th>
        {#each columns as column (column)}<th scope="col">{lettersOf(table.left + column)}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each table.shown as row (row.line)}
        <!-- The radio button in the row serves the keyboard. -->
        <tr class={[row.role, { chosen: row === chosen }]} onclick={() => (line = row.line)}>
          <th scope="row">
            <input type="radio" name={group} aria-label="Line {row.line}" value={row.line} bind:group={line} />
            {row.line}
          </th>
          <td class="role">{roleNames[row.role]}</td>
          {#each columns as column (column)}<td class="one-line" dir="auto">{row.cells[column]}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    min-height: 44px;
    padding: 6px 8px 6px 14px;
    border-top: 1px solid var(--line);
  }

  span {
    display: flex;
    width: 190px;
    margin-left: auto;
  }

  .sheet {
    max-height: 250px;
    overflow: auto;
    scroll-padding-top: 26px;
  }

  table {
    border-collapse: collapse;
    font-size: 12.5px;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    max-width: 220px;
    height: 24px;
    padding: 0 10px;
    border: 1px solid var(--line);
    font-weight: 400;
    text-align: start;
    white-space: nowrap;
  }

  thead th {
    position: sticky;
    top: 0;
    background: var(--stripe);
    color: var(--text-soft);
  }

  tbody tr {
    cursor: pointer;
  }

  input {
    margin-right: 4px;
    accent-color: var(--accent);
    vertical-align: -2px;
  }

  .role {
    color: var(--text-soft);
  }

  .heading {
    background: var(--accent-wash);
  }

  .heading td:not(.role) {
    font-weight: 600;
  }

  .total {
    background: var(--caution-wash);
  }

  .section {
    background: var(--good-wash);
  }

  .note,
  .dropped {
    background: var(--stripe);
    color: var(--text-soft);
  }

  .dropped td:not(.role) {
    text-decoration: line-through;
  }

  .chosen {
    outline: 2px solid var(--accent-text);
    outline-offset: -2px;
  }
</style>
