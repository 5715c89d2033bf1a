<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import type { KeyWay, Pair, Pairing } from '../bridge/types'
  import type { Option } from '../tables/options'
  import Button from '../ui/Button.svelte'
  import Choice from '../ui/Choice.svelte'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'

  let { pairing = $bindable(), columns }: { pairing: Pairing; columns: Record<keyof Pair, Option[]> } = $props()

  const sides = ['left', 'right'] as const
  const ways: { value: KeyWay; name: string }[] = $derived([
    { value: 'loosely', name: 'Ignoring case and zeros' },
    { value: 'exactly', name: 'Letter for letter' },
    { value: 'day', name: 'By day' },
    { value: 'month', name: 'By month' },
    { value: 'year', name: 'By year' },
    { value: 'in_left', name: `Within ${pairing.left.table}’s text` },
    { value: 'in_right', name: `Within ${pairing.right.table}’s text` },
  ])
  const factors = [
    { value: '1', name: 'As they are' },
    { value: '-1', name: 'With opposite signs' },
    { value: '0.01', name: 'Divided by 100' },
    { value: '100', name: 'Times 100' },
  ]
  const parts = [
    ['amount', 'Amount'],
    ['less', 'Less, such as credit,'],
    ['date', 'Date'],
    ['currency', 'Currency'],
  ] as const
  const firstColumns = (): Pair => ({ left: columns.left[0]?.value ?? '', right: columns.right[0]?.value ?? '' })
</script>

{#snippet remove(list: unknown[], index: number)}
  <Button size="icon" variant="quiet" aria-label="Remove" onclick={() => list.splice(index, 1)}><X size={14} /></Button>
{/snippet}

{#snippet add(label: string, onclick: () => void)}
  <div><Button size="small" variant="quiet" {onclick}><Plus size={14} />{label}</Button></div>
{/snippet}

<fieldset class="rows">
  <legend>Pair the rows by</legend>
  {#each pairing.keys as key, index (key)}
    <div>
      {#each sides as side (side)}
        <Select aria-label="Key in {pairing[side].table}" options={columns[side]} bind:value={key[side]} />
      {/each}
      <Select aria-label="How the keys are compared" options={ways} bind:value={key.by} />
      {@render remove(pairing.keys, index)}
    </div>
  {:else}
    <p class="aside">With no key, rows are paired by their amounts and dates.</p>
  {/each}
  {@render add('Add a key', () => pairing.keys.push({ ...firstColumns(), by: 'loosely' }))}
</fieldset>

{#each sides as side (side)}
  <div class="pair">
    {#each parts as [part, label] (part)}
      <Choice
        label="{label} in {pairing[side].table}"
        none="None"
        options={columns[side]}
        bind:value={pairing[side][part]}
      />
    {/each}
  </div>
{/each}

<div class="pair">
  <Choice
    label="Take the amounts of {pairing.right.table}"
    options={factors}
    bind:value={() => String(pairing.factor), (factor) => (pairing.factor = Number(factor))}
  />
  <Field label="Amounts may differ by" hint="">
    {#snippet children(ties)}
      <input {...ties} class="text-input" type="number" min="0" step="any" required bind:value={pairing.tolerance} />
    {/snippet}
  </Field>
  <Field label="Days that dates may differ by" hint="">
    {#snippet children(ties)}
      <input {...ties} class="text-input" type="number" min="0" required bind:value={pairing.days} />
    {/snippet}
  </Field>
</div>

<fieldset class="rows">
  <legend>Also compare</legend>
  {#each pairing.others as other, index (other)}
    <div>
      {#each sides as side (side)}
        <Select aria-label="Column in {pairing[side].table}" options={columns[side]} bind:value={other[side]} />
      {/each}
      {@render remove(pairing.others, index)}
    </div>
  {/each}
  {@render add('Add a column', () => pairing.others.push(firstColumns()))}
</fieldset>

{#if pairing.same.length > 0}
  <fieldset class="rows">
    <legend>Taken as the same</legend>
    {#each pairing.same as same, index (same)}
      <div>
        <p>“{same.left}” and “{same.right}”</p>
        {@render remove(pairing.same, index)}
      </div>
    {/each}
  </fieldset>
{/if}
