<script lang="ts">
  import type { Table } from '../../bridge/types'
  import Modal from '../../ui/Modal.svelte'
  import { getDefinitions } from '../context'
  import CalendarForm from './CalendarForm.svelte'
  import ColumnForm from './ColumnForm.svelte'
  import FilterForm from './FilterForm.svelte'
  import JoinForm from './JoinForm.svelte'
  import MetricForm from './MetricForm.svelte'

  let { tables }: { tables: Table[] } = $props()

  const definitions = getDefinitions()
  const { editing } = $derived(definitions)
  const titles = {
    metric: 'Metric',
    filter: 'Rows that count',
    column: 'What a column means',
    join: 'Link between tables',
    calendar: 'Calendar',
  }

  function close() {
    definitions.editing = undefined
    definitions.task.failure = ''
  }
</script>

<Modal title={editing ? titles[editing.kind] : ''} bind:open={() => !!editing, close}>
  {#if editing?.kind === 'metric'}
    <MetricForm {tables} {editing} />
  {:else if editing?.kind === 'filter'}
    <FilterForm {tables} {editing} />
  {:else if editing?.kind === 'column'}
    <ColumnForm {tables} {editing} />
  {:else if editing?.kind === 'join'}
    <JoinForm {tables} {editing} />
  {:else if editing}
    <CalendarForm />
  {/if}
</Modal>
