<script lang="ts">
  import { untrack } from 'svelte'
  import type { Note, Table } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Select from '../ui/Select.svelte'
  import { kinds } from './kinds'

  interface Props {
    note: Note
    tables: Table[]
    onsave: (note: Note) => void
    oncancel: () => void
  }

  let { note, tables, onsave, oncancel }: Props = $props()

  const draft = $state(untrack(() => ({ ...note })))
  const names = kinds.find(({ kind }) => kind === draft.kind)
  const choosesSubject = draft.kind === 'description' && !draft.id

  let table = $state(untrack(() => tables[0]?.name ?? ''))
  let column = $state('')
  const columns = $derived(tables.find(({ name }) => name === table)?.columns ?? [])
  const toOption = ({ name }: { name: string }) => ({ value: name, name })

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    onsave({ ...draft, subject: choosesSubject ? [table, column].filter(Boolean).join('.') : draft.subject })
  }
</script>

<form {onsubmit} {@attach (form) => form.querySelector<HTMLElement>('.text-input')?.focus()}>
  {#if choosesSubject}
    <div>
      <Select aria-label="Table" options={tables.map(toOption)} bind:value={table} onchange={() => (column = '')} />
      <Select
        aria-label="Column"
        options={[{ value: '', name: 'The whole table' }, ...columns.map(toOption)]}
        bind:value={column}
      />
    </div>
  {:else if names?.subject}
    <input
      class="text-input"
      dir="auto"
      required
      aria-label={names.subject}
      placeholder={names.subject}
      bind:value={draft.subject}
    />
  {/if}
  <textarea
    class="text-input"
    dir="auto"
    rows="3"
    required
    aria-label={names?.text}
    placeholder={names?.text}
    bind:value={draft.text}></textarea>
  <div>
    <Button size="small" variant="primary" type="submit">Save</Button>
    <Button size="small" variant="quiet" onclick={oncancel}>Cancel</Button>
  </div>
</form>

<style>
  form {
    display: grid;
    flex: 1;
    gap: 8px;
    padding-block: 6px;
  }

  div {
    display: flex;
    gap: 8px;
  }
</style>
