<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../../bridge/context'
  import type { Table } from '../../bridge/types'
  import { changeOf, findNamed } from '../changes'
  import { getDefinitions } from '../context'
  import ChangeForm from './ChangeForm.svelte'
  import Choice from '../../ui/Choice.svelte'
  import ConditionFields from './ConditionFields.svelte'
  import { Conditions } from './conditions.svelte'
  import { optionsOf, ownFields } from '../../tables/options'

  let { tables, editing }: { tables: Table[]; editing: { table?: string } } = $props()

  const definitions = getDefinitions()
  const first = untrack(() => editing.table ?? tables[0]?.name ?? '')
  const ruleOf = (name: string) => findNamed(definitions.content.tables, name)?.always ?? ''
  let table = $state(first)
  let conditions = $state.raw(new Conditions(getBackend(), definitions.database, () => table, ruleOf(first)))

  const change = $derived.by(() => {
    if (conditions.lack) return conditions.lack
    if (conditions.sql) return changeOf({ tables: [{ name: table, always: conditions.sql }] })
    return ruleOf(table) ? changeOf({}, [['tables', table, 'always']]) : 'Add a condition.'
  })
</script>

<ChangeForm {change}>
  <Choice
    label="Table"
    hint="Every answer leaves out the other rows, and whatever belongs to them."
    options={optionsOf(tables)}
    bind:value={() => table, (chosen) => conditions.reset(ruleOf((table = chosen)))}
  />
  <ConditionFields bind:conditions fields={ownFields(tables, table)} />
</ChangeForm>
