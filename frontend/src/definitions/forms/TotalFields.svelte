<script lang="ts">
  import { getBackend } from '../../bridge/context'
  import Notice from '../../ui/Notice.svelte'
  import { Task } from '../../ui/task.svelte'
  import TextField from '../../ui/TextField.svelte'
  import { getDefinitions } from '../context'
  import Choice from '../../ui/Choice.svelte'
  import type { Option } from '../../tables/options'

  /** The menus write `sql`, which can also be typed. */
  let { table, columns, sql = $bindable() }: { table: string; columns: Option[]; sql: string } = $props()

  const backend = getBackend()
  const definitions = getDefinitions()
  const composing = new Task()
  const operations = Object.entries({
    sum: 'The sum of',
    avg: 'The average of',
    min: 'The lowest',
    max: 'The highest',
    count: 'The number of rows',
    distinct: 'The number of different',
  }).map(([value, name]) => ({ value, name }))

  let operation = $state(sql ? '' : 'sum')
  let column = $state('')
  const needsColumn = $derived(operation !== '' && operation !== 'count')

  async function compose() {
    if (!operation) return
    sql = ''
    if (needsColumn && !column) return
    const pick = { table, column, operation, values: [], after: '' }
    await composing.run(async () => (sql = await backend.compose(definitions.database, pick)))
  }
</script>

<div class="pair">
  <Choice label="Total" none="As written in SQL" options={operations} bind:value={operation} onchange={compose} />
  {#if needsColumn}
    <Choice label="Of the column" none="Choose one" options={columns} bind:value={column} onchange={compose} />
  {:else if !operation}
    <TextField label="SQL" bind:value={sql} />
  {/if}
</div>
{#if composing.failure}<Notice tone="bad" message={composing.failure} />{/if}
