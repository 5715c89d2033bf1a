<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { BoardFilter } from '../bridge/types'
  import type { Option } from '../tables/options'
  import Button from '../ui/Button.svelte'
  import Choice from '../ui/Choice.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import TickList from '../ui/TickList.svelte'

  interface Props {
    database: string
    fields: Option[]
    from: BoardFilter
    /** A filter with no values is to be taken away. */
    ondone: (filter: BoardFilter) => void
  }

  let { database, fields, from, ondone }: Props = $props()

  const backend = getBackend()
  let column = $state(untrack(() => from.column))
  let values = $state.raw(untrack(() => from.values))
</script>

<div class="dialog-body">
  <Choice label="Column" none="Choose one" options={fields} bind:value={column} onchange={() => (values = [])} />
  {#if column}
    {#await backend.columnValues(database, column)}
      <Spinner label="Reading the values" />
    {:then found}
      <TickList label="Values to keep" open ticks={found.map((value) => ({ value }))} bind:ticked={values} />
    {:catch failure}
      <Notice tone="caution" message={toProblem(failure).message} />
    {/await}
  {/if}
</div>
<footer class="dialog-footer">
  <div class="dialog-actions">
    {#if from.column}<Button variant="quiet" onclick={() => ondone({ ...from, values: [] })}>Remove it</Button>{/if}
    <Button variant="primary" disabled={values.length === 0} onclick={() => ondone({ column, values })}>Apply</Button>
  </div>
</footer>
