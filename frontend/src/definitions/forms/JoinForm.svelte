<script lang="ts">
  import { untrack } from 'svelte'
  import type { Table } from '../../bridge/types'
  import { changeOf } from '../changes'
  import ChangeForm from './ChangeForm.svelte'
  import Choice from '../../ui/Choice.svelte'
  import { fieldsOf } from '../../tables/options'

  let { tables, editing }: { tables: Table[]; editing: { was?: string } } = $props()

  const { was } = untrack(() => editing)
  const ends = was?.split(/\s*(?:->|→)\s*/)
  let child = $state(ends?.[0] ?? '')
  let parent = $state(ends?.[1] ?? '')

  const fields = $derived(fieldsOf(tables))
  const change = $derived(
    child && parent
      ? changeOf({ joins: [`${child} -> ${parent}`] }, was ? [['joins', was]] : [])
      : 'Choose two columns.',
  )
</script>

<ChangeForm {change}>
  <Choice label="Each" hint="Such as an order’s account" none="Choose one" options={fields} bind:value={child} />
  <Choice label="Refers to one" hint="Such as an account’s id" none="Choose one" options={fields} bind:value={parent} />
</ChangeForm>
