<script lang="ts">
  import { untrack } from 'svelte'
  import type { Table } from '../../bridge/types'
  import TextField from '../../ui/TextField.svelte'
  import { changeOf, findNamed } from '../changes'
  import { getDefinitions } from '../context'
  import ChangeForm from './ChangeForm.svelte'
  import Choice from '../../ui/Choice.svelte'
  import { columnsOf, optionsOf } from '../../tables/options'
  import PairFields, { type Pair } from './PairFields.svelte'

  let { tables, editing }: { tables: Table[]; editing: { table?: string; column?: string } } = $props()

  const definitions = getDefinitions()
  const scales = [
    { value: '0.01', name: 'Hundredths, such as cents' },
    { value: '0.001', name: 'Thousandths' },
    { value: '1000', name: 'Thousands' },
    { value: '1000000', name: 'Millions' },
  ]
  const encodings = Object.entries({
    iso: 'Text, such as 2026-03-31',
    iso_utc: 'Text, with times in UTC',
    dmy: 'Text with the day first',
    mdy: 'Text with the month first',
    ymd: 'Text with the year first',
    yyyymmdd: 'A number, such as 20260331',
    unix: 'Seconds since 1970',
    unix_ms: 'Milliseconds since 1970',
    unix_us: 'Microseconds since 1970',
    core_data: 'Seconds since 2001 (Apple)',
    webkit: 'Microseconds since 1601 (WebKit)',
    ticks: '.NET ticks',
    julian: 'Julian days',
  }).map(([value, name]) => ({ value, name }))

  const definedOf = (table: string, name: string) =>
    findNamed(findNamed(definitions.content.tables, table)?.columns, name)

  function fieldsOf(table: string, name: string) {
    const { unit = '', scale, stored_as = '', same = [], labels = [] } = definedOf(table, name) ?? {}
    const spellings = same.flatMap(({ value, others }) => others.map((stored): Pair => ({ stored, means: value })))
    const codes = labels.map(({ code, text }): Pair => ({ stored: code, means: text }))
    return { table, name, unit, scale: scale ? String(scale) : '', stored_as, spellings, codes }
  }

  let fields = $state(untrack(() => fieldsOf(editing.table ?? tables[0]?.name ?? '', editing.column ?? '')))

  const change = $derived.by(() => {
    const { table, name, unit, scale, stored_as, spellings, codes } = fields
    if (!name) return 'Choose a column.'
    if ([...spellings, ...codes].some(({ stored, means }) => !stored || !means))
      return 'Fill in both sides of each row.'
    if (!unit && !scale && !stored_as && spellings.length + codes.length === 0)
      return definedOf(table, name) ? changeOf({}, [['tables', table, 'columns', name]]) : 'Say what the column means.'
    const same = [...new Set(spellings.map(({ means }) => means))].map((value) => ({
      value,
      others: spellings.filter(({ means }) => means === value).map(({ stored }) => stored),
    }))
    const labels = codes.map(({ stored, means }) => ({ code: stored, text: means }))
    return changeOf({
      tables: [{ name: table, columns: [{ name, unit, scale: Number(scale), stored_as, same, labels }] }],
    })
  })
</script>

<ChangeForm {change}>
  <div class="pair">
    <Choice
      label="Table"
      options={optionsOf(tables)}
      bind:value={() => fields.table, (table) => (fields = fieldsOf(table, ''))}
    />
    <Choice
      label="Column"
      none="Choose one"
      options={columnsOf(tables, fields.table)}
      bind:value={() => fields.name, (name) => (fields = fieldsOf(fields.table, name))}
    />
  </div>
  {#if fields.name}
    {const field = $derived(`${fields.table}.${fields.name}`)}
    <div class="pair">
      <TextField label="Unit" placeholder="Such as USD or kg" bind:value={fields.unit} />
      <Choice label="Counted in" none="Whole units" options={scales} bind:value={fields.scale} />
    </div>
    <Choice label="Dates are stored as" none="Not said" options={encodings} bind:value={fields.stored_as} />
    <PairFields legend="Spellings that are one value" add="Add a spelling" {field} bind:pairs={fields.spellings} />
    <PairFields legend="What codes stand for" add="Add a code" {field} bind:pairs={fields.codes} />
  {/if}
</ChangeForm>
