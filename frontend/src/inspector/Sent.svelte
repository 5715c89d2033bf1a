<script lang="ts">
  import type { Step } from '../bridge/types'
  import CopyButton from '../ui/CopyButton.svelte'
  import Verbatim from '../ui/Verbatim.svelte'

  let { calls }: { calls: Step[] } = $props()
</script>

{#each calls as { label, recipient, input }, index (index)}
  <section aria-label="Message {index + 1}">
    <header>
      <p>To {recipient} <span class="aside">· {label}</span></p>
      <CopyButton text={input} />
    </header>
    <Verbatim text={input} />
  </section>
{:else}
  <p>Nothing was sent to a model.</p>
{/each}

<style>
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }
</style>
