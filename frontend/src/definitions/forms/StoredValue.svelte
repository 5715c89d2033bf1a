<script lang="ts">
  import { getBackend } from '../../bridge/context'
  import { getDefinitions } from '../context'

  /** A text field that suggests what a table.column is known to hold. */
  let { label, field, value = $bindable() }: { label: string; field: string; value: string } = $props()

  const backend = getBackend()
  const definitions = getDefinitions()
  const id = $props.id()
  const known = $derived(backend.columnValues(definitions.database, field).catch(() => []))
</script>

<input class="text-input" dir="auto" aria-label={label} placeholder={label} autocomplete="off" list={id} bind:value />
<datalist {id}>
  {#await known then values}
    {#each values as text, index (index)}<option value={text}></option>{/each}
  {/await}
</datalist>
