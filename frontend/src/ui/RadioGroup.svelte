<script lang="ts" generics="Value extends string">
  interface Props {
    legend: string
    options: { value: Value; name: string; meaning: string }[]
    value: Value
  }

  let { legend, options, value = $bindable() }: Props = $props()

  const name = $props.id()
</script>

<fieldset>
  <legend>{legend}</legend>
  {#each options as option (option.value)}
    <label>
      <input type="radio" {name} value={option.value} bind:group={value} />
      <span>{option.name} <small class="aside">{option.meaning}</small></span>
    </label>
  {/each}
</fieldset>

<style>
  label {
    display: flex;
    gap: 8px;
    margin-top: 6px;
  }

  input {
    flex: none;
    width: 16px;
    height: 16px;
    margin-top: 2px;
    border: 1px solid var(--text-quiet);
    border-radius: 50%;
    appearance: none;
  }

  input:checked {
    border: 5px solid var(--accent-text);
  }

  small {
    display: block;
  }
</style>
