<script lang="ts">
  import type { HTMLSelectAttributes } from 'svelte/elements'
  import Field from './Field.svelte'
  import Select from './Select.svelte'

  type Option = { value: string; name: string }

  interface Props extends HTMLSelectAttributes {
    label: string
    hint?: string
    options: Option[]
    value: string
    /** Names the empty value, which is offered first. */
    none?: string
  }

  let { label, hint = '', options, value = $bindable(), none, ...attributes }: Props = $props()

  // A value from the file stays on offer even if the data no longer has it, so that opening a form changes nothing.
  const offered = $derived([
    ...(none ? [{ value: '', name: none }] : []),
    ...(value && !options.some((option) => option.value === value) ? [{ value, name: value }] : []),
    ...options,
  ])
</script>

<Field {label} {hint}>
  {#snippet children(ties)}<Select {...ties} {...attributes} options={offered} bind:value />{/snippet}
</Field>
