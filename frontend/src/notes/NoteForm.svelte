<script lang="ts">
  import type { Table } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Select from '../ui/Select.svelte'
  import { choosesSubject, type Draft } from './drafts'
  import { kinds } from './kinds'

  interface Props {
    draft: Draft
    tables: Table[]
    onsave: () => void
    oncancel: () => void
  }

  let { draft = $bindable(), tables, onsave, oncancel }: Props = $props()

  const names = $derived(kinds.find(({ kind }) => kind === draft.kind))
  const columns = $derived(tables.find(({ name }) => name === draft.table)?.columns ?? [])
  const toOption = ({ name }: { name: string }) => ({ value: name, name })

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    onsave()
  }
</script>

<form {onsubmit} {@attach (form) => form.querySelector<HTMLElement>('.text-input')?.focus()}>
  {#if choosesSubject(draft)}
    <div>
      <Select
        aria-label="Table"
        options={tables.map(toOption)}
        bind:value={draft.table}
        onchange={() => (draft.column = '')}
      />
      <Select
        aria-label="Column"
        options={[{ value: '', name: 'The whole table' }, ...columns.map(toOption)]}
        bind:value={draft.column}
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
