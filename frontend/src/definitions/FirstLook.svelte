<script lang="ts">
  import { untrack } from 'svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf } from '../values/quantities'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'

  let { open }: { open: OpenDatabase } = $props()

  const { review, definitions } = $derived(open)
  const findings = $derived(review.open(review.looking).filter(({ kind }) => kind !== 'metric'))
  const message = $derived.by(() => {
    const [first] = findings
    if (!first) return 'Look for test rows, amounts in cents, duplicates and whatever else can throw a total off.'
    const others = findings.length - 1
    return others > 0 ? `${first.title} And ${countOf(others, 'more thing')} to know.` : first.title
  })

  // A server is shared with other people, so it is read through only when the user asks.
  const startsItself = $derived(open.database.kind !== 'server')
  $effect(() => {
    if (review.isDue && startsItself) untrack(() => review.begun || review.look())
  })
</script>

{#if review.isDue && (findings.length > 0 || !startsItself)}
  <Notice tone="calm" title="Get to know this data" {message}>
    <Button size="small" variant="primary" onclick={definitions.show}>Take a look</Button>
    <Button size="small" variant="quiet" onclick={() => review.skip()}>Skip</Button>
  </Notice>
{/if}
