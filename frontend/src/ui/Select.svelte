<script lang="ts" generics="Value extends string">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import type { HTMLSelectAttributes } from 'svelte/elements'

  interface Props extends HTMLSelectAttributes {
    options: { value: Value; name: string }[]
    value: Value
    small?: boolean
  }

  let { options, value = $bindable(), small = false, ...attributes }: Props = $props()
</script>

<span class={{ small }}>
  <select class="text-input" bind:value {...attributes}>
    {#each options as option (option.value)}
      <option value={option.value}>{option.name}</option>
    {/each}
  </select>
  <ChevronDown size={15} />
</span>

<style>
  span {
    position: relative;
    display: block;
    flex: 1;
    min-width: 0;
  }

  select {
    padding-right: 32px;
  }

  .small select {
    height: 28px;
    font-size: 12.5px;
  }

  span :global(svg) {
    position: absolute;
    top: calc(50% - 7px);
    right: 10px;
    color: var(--text-quiet);
    pointer-events: none;
  }
</style>
