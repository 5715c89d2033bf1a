<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements'
  import Field from './Field.svelte'

  /** This field is for names and addresses, which no browser should correct. Any children stand beside it. */
  interface Props extends HTMLInputAttributes {
    label: string
    hint?: string
    value: string
  }

  let { label, hint = '', value = $bindable(), children: beside, ...attributes }: Props = $props()
</script>

<Field {label} {hint}>
  {#snippet children(ties)}
    <input
      {...ties}
      class="text-input"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      {...attributes}
      bind:value
    />
    {@render beside?.()}
  {/snippet}
</Field>
