<script lang="ts" module>
  export interface Tick {
    value: string
    /** A few quiet words beside it, such as a count. */
    remark?: string
  }
</script>

<script lang="ts">
  interface Props {
    label: string
    ticks: Tick[]
    ticked: string[]
    /** Offers what is typed as a value, for a list that may lack some. */
    open?: boolean
  }

  let { label, ticks, ticked = $bindable(), open = false }: Props = $props()

  const FEW = 8
  const MOST_SHOWN = 200
  let search = $state('')

  const offered = $derived.by(() => {
    const wanted = search.trim()
    const isListed = (value: string) => ticks.some((tick) => tick.value === value)
    const extra = [...new Set([...ticked, ...(open && wanted ? [wanted] : [])])].filter((value) => !isListed(value))
    return [...ticks, ...extra.map((value): Tick => ({ value }))].filter(({ value }) =>
      value.toLowerCase().includes(wanted.toLowerCase()),
    )
  })

  const toggle = (value: string) =>
    (ticked = ticked.includes(value) ? ticked.filter((other) => other !== value) : [...ticked, value])
</script>

<fieldset aria-label={label}>
  {#if open || ticks.length > FEW}
    <input class="text-input" type="search" aria-label="Find a value" placeholder="Find a value" bind:value={search} />
  {/if}
  <div>
    {#each offered.slice(0, MOST_SHOWN) as { value, remark } (value)}
      <label>
        <input type="checkbox" checked={ticked.includes(value)} onchange={() => toggle(value)} />
        <span class="one-line">{value || '(empty)'}</span>
        <span class="aside">{remark}</span>
      </label>
    {/each}
    {#if offered.length > MOST_SHOWN}<p class="aside">Type to find the others.</p>{/if}
  </div>
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 6px;
  }

  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 190px), 1fr));
    gap: 2px 16px;
    max-height: 170px;
    padding: 3px;
    overflow-y: auto;
  }

  label {
    display: flex;
    align-items: center;
    gap: 7px;
    min-height: 24px;
  }

  label input,
  .aside {
    flex: none;
  }
</style>
