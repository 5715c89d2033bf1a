<script lang="ts">
  import Select from '../ui/Select.svelte'
  import { movingPeriods } from './layout'

  /** `onchoose` says whether the period was understood. */
  let { period, onchoose }: { period: string; onchoose: (period: string) => Promise<boolean> } = $props()

  const OTHER = '…'
  let typing = $state(false)

  const options = $derived([
    { value: '', name: 'Each tile’s own dates' },
    ...movingPeriods,
    ...(period && !movingPeriods.some(({ value }) => value === period) ? [{ value: period, name: period }] : []),
    { value: OTHER, name: 'Another period…' },
  ])

  function choose(value: string) {
    typing = value === OTHER
    if (!typing) void onchoose(value)
  }

  async function onchange({ currentTarget }: { currentTarget: HTMLInputElement }) {
    typing = !(await onchoose(currentTarget.value.trim()))
  }
</script>

<div><Select small aria-label="Period" {options} bind:value={() => (typing ? OTHER : period), choose} /></div>
{#if typing}
  <input
    class="text-input"
    aria-label="Another period"
    placeholder="2026-03, 2026-Q1 or March 2026"
    {onchange}
    {@attach (field) => field.focus()}
  />
{/if}

<style>
  input {
    width: 250px;
    height: 30px;
    font-size: 13px;
  }
</style>
