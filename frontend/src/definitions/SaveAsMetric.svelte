<script lang="ts">
  import BookPlus from '@lucide/svelte/icons/book-plus'
  import { getBackend } from '../bridge/context'
  import type { ResultColumn } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import { getDefinitions } from './context'

  let { sql, columns }: { sql: string; columns: ResultColumn[] } = $props()

  const backend = getBackend()
  const definitions = getDefinitions()
  const drafting = new Task()

  const draft = (column: number, name: string) =>
    drafting.run(async () => {
      definitions.editing = {
        kind: 'metric',
        metric: await backend.draftMetric(definitions.database, sql, column, name),
      }
    })

  const totals = $derived(
    columns.flatMap(({ total, title }, index) => (total ? { name: title, onselect: () => draft(index, title) } : [])),
  )
</script>

{#snippet label()}<BookPlus size={14} />Save as a metric{/snippet}

{#if totals.length > 1}
  <Menu label="Save as a metric" items={totals} children={label} />
{:else if totals[0]}
  <Button size="small" variant="quiet" onclick={totals[0].onselect} children={label} />
{/if}
{#if drafting.failure}<div><Notice tone="caution" message={drafting.failure} /></div>{/if}

<style>
  div {
    flex-basis: 100%;
    order: 1;
  }
</style>
