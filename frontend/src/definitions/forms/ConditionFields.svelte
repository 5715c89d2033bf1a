<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import Button from '../../ui/Button.svelte'
  import Select from '../../ui/Select.svelte'
  import { needsValue, type Conditions, type Test } from './conditions.svelte'
  import type { Option } from '../../tables/options'
  import StoredValue from './StoredValue.svelte'

  let { conditions = $bindable(), fields }: { conditions: Conditions; fields: Option[] } = $props()

  const operations = Object.entries({
    '=': 'is',
    '<>': 'is not',
    '>': 'is over',
    '>=': 'is at least',
    '<': 'is under',
    '<=': 'is at most',
    empty: 'is empty',
    filled: 'is not empty',
  }).map(([value, name]) => ({ value, name }))

  const takesSeveral = ({ operation }: Test) => operation === '=' || operation === '<>'
  const add = () => conditions.tests.push({ column: fields[0]?.value ?? '', operation: '=', values: [''] })
</script>

{#snippet remove(onclick: () => void)}
  <Button size="icon" variant="quiet" aria-label="Remove this condition" {onclick}><X size={14} /></Button>
{/snippet}

<fieldset class="rows">
  <legend>Count only the rows where</legend>
  {#if conditions.kept}
    <div>
      <input class="text-input code" aria-label="Condition, as SQL" spellcheck="false" bind:value={conditions.kept} />
      {@render remove(() => (conditions.kept = ''))}
    </div>
  {/if}
  {#each conditions.tests as test, index (test)}
    <div>
      <Select aria-label="Column" options={fields} bind:value={test.column} />
      <Select
        aria-label="Test"
        options={operations}
        bind:value={test.operation}
        onchange={() => test.values.splice(1)}
      />
      {#if needsValue(test)}
        <span>
          {#each test.values.keys() as at (at)}
            <StoredValue
              label="Value"
              field={test.column}
              bind:value={() => test.values[at] ?? '', (value) => (test.values[at] = value)}
            />
          {/each}
        </span>
        {#if takesSeveral(test)}
          <Button size="small" variant="quiet" aria-label="Or another value" onclick={() => test.values.push('')}>
            or
          </Button>
        {/if}
      {/if}
      {@render remove(() => conditions.tests.splice(index, 1))}
    </div>
  {/each}
  <div><Button size="small" variant="quiet" onclick={add}><Plus size={14} />Add a condition</Button></div>
</fieldset>

<style>
  span {
    display: grid;
    flex: 1;
    gap: 4px;
  }

  .code {
    font-family: var(--font-code);
    font-size: 13px;
  }
</style>
