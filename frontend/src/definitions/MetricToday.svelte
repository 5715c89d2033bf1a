<script lang="ts">
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import { newId } from '../conversation/ids'
  import Spinner from '../ui/Spinner.svelte'
  import { getDefinitions } from './context'

  let { name }: { name: string } = $props()

  const backend = getBackend()
  const definitions = getDefinitions()
  const unit = $derived(definitions.metric(name)?.unit ?? '')

  // Any definition may bear on the figure, so it is worked out again whenever one changes.
  const figure = $derived.by(() => {
    void definitions.current
    return backend.metricToday({ run: newId(), database: definitions.database }, name)
  })
</script>

{#await figure}
  <Spinner label="Working it out" />
{:then text}
  <b title="Its value today, over all dates">{text} <span class="aside">{unit}</span></b>
{:catch failure}
  <span class="aside" title={toProblem(failure).message}>No figure</span>
{/await}

<style>
  b {
    flex: none;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
</style>
