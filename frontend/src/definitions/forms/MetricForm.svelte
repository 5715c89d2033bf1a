<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../../bridge/context'
  import type { Metric, Table } from '../../bridge/types'
  import Button from '../../ui/Button.svelte'
  import Disclosure from '../../ui/Disclosure.svelte'
  import TextField from '../../ui/TextField.svelte'
  import { changeOf } from '../changes'
  import { getDefinitions } from '../context'
  import ChangeForm from './ChangeForm.svelte'
  import Choice from '../../ui/Choice.svelte'
  import ConditionFields from './ConditionFields.svelte'
  import { Conditions } from './conditions.svelte'
  import { columnsOf, optionsOf, reachableFrom } from '../../tables/options'
  import TotalFields from './TotalFields.svelte'

  let { tables, editing }: { tables: Table[]; editing: { metric: Metric; was?: string } } = $props()

  const definitions = getDefinitions()
  const { metric: first, was } = untrack(() => editing)
  const others = (definitions.content.metrics ?? []).filter(({ name }) => name !== was)
  const levels = [
    { value: 'last', name: 'Take each period’s last day, as for a balance' },
    { value: 'first', name: 'Take each period’s first day' },
  ]

  const blank = { about: '', value: '', date: '', over_time: '', formula: '', unit: '' }
  const firstTable = first.formula ? '' : (first.table ?? untrack(() => tables[0]?.name ?? ''))
  /** A metric with no table is a formula. */
  const fields = $state({ ...blank, ...first, table: firstTable, also: first.also?.join(', ') ?? '' })
  let conditions = $state.raw(new Conditions(getBackend(), definitions.database, () => fields.table, first.where))

  function moveTo(table: string) {
    Object.assign(fields, { table, value: '', date: '', over_time: '' })
    conditions.reset()
  }

  const change = $derived.by(() => {
    const { table, value, date, over_time, formula, about, unit } = fields
    const name = fields.name.trim()
    const taken = definitions.metric(name)
    if (!name) return 'Give the metric a name.'
    if (taken && taken.name !== was) return `“${taken.name}” is a metric already. Choose another name.`
    if (table ? !value : !formula) return table ? 'Choose what to total.' : 'Write the formula.'
    if (conditions.lack) return conditions.lack
    const also = fields.also.split(',').flatMap((other) => other.trim() || [])
    const how = table ? { table, value, where: conditions.sql, date, over_time: date && over_time } : { formula }
    return changeOf({ metrics: [{ name, also, about, unit, ...how }] }, was && was !== name ? [['metrics', was]] : [])
  })
</script>

<ChangeForm {change}>
  <div class="pair">
    <TextField label="Name" bind:value={fields.name} />
    <Choice
      label="Worked out from"
      none={others.length > 0 || first.formula ? 'Other metrics' : undefined}
      options={optionsOf(tables)}
      bind:value={() => fields.table, moveTo}
    />
  </div>
  {#if fields.table}
    {const columns = $derived(columnsOf(tables, fields.table))}
    {#key fields.table}<TotalFields table={fields.table} {columns} bind:sql={fields.value} />{/key}
    <ConditionFields bind:conditions fields={reachableFrom(tables, fields.table)} />
    <div class="pair">
      <Choice label="Dated by" none="No date" options={columns} bind:value={fields.date} />
      {#if fields.date}<Choice label="Over time" none="Add it up" options={levels} bind:value={fields.over_time} />{/if}
    </div>
  {:else}
    <TextField
      label="Formula"
      hint="Put + - * or / between metrics. Click one to add it."
      bind:value={fields.formula}
    />
    <div class="others">
      {#each others as { name } (name)}
        <Button size="small" onclick={() => (fields.formula = `${fields.formula} {${name}}`.trim())}>{name}</Button>
      {/each}
    </div>
  {/if}
  <Disclosure label="Unit, other names and description">
    <div class="pair">
      <TextField label="Unit" hint="Such as USD" bind:value={fields.unit} />
      <TextField label="Also called" hint="With commas between them" bind:value={fields.also} />
    </div>
    <TextField label="Description" bind:value={fields.about} />
  </Disclosure>
</ChangeForm>

<style>
  .others {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
</style>
