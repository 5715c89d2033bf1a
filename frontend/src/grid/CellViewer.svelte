<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { Place } from '../bridge/types'
  import CopyButton from '../ui/CopyButton.svelte'
  import Notice from '../ui/Notice.svelte'
  import { indentJson } from '../values/json'
  import type { Sheet } from './sheet.svelte'

  let { sheet, place }: { sheet: Sheet; place: Place } = $props()

  const backend = getBackend()
  const reading = untrack(() => backend.content(sheet.job(), sheet.shown.id, place.row, place.column))
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<div class="dialog-body" tabindex="0">
  {#await reading then { text, image, notice }}
    {#if notice}<Notice tone="calm" message={notice} />{/if}
    {#if image}
      <img src={image} alt="What this cell holds" />
    {:else if text}
      {const json = indentJson(text)}
      <pre class={{ code: json ?? notice }} dir="auto">{json ?? text}</pre>
      <div><CopyButton {text} /></div>
    {:else if !notice}
      <p class="aside">This cell is empty.</p>
    {/if}
  {:catch failure}
    <Notice tone="bad" message={toProblem(failure).message} />
  {/await}
</div>

<style>
  .dialog-body {
    outline: none;
  }

  img {
    justify-self: center;
    max-width: 100%;
    border-radius: var(--radius);
  }

  pre {
    font: inherit;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .code {
    font: 12px/1.6 var(--font-code);
  }
</style>
