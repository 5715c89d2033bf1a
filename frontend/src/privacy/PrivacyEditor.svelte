<script lang="ts">
  import type { Share } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import RadioGroup from '../ui/RadioGroup.svelte'
  import HiddenColumns from './HiddenColumns.svelte'
  import type { DatabasePrivacy } from './privacy.svelte'

  let { privacy }: { privacy: DatabasePrivacy } = $props()

  const { draft, review, task } = $derived(privacy)

  const levels: { value: Share; name: string; meaning: string }[] = [
    {
      value: 'results',
      name: 'Names, samples and results',
      meaning: 'The model words each answer from its result. This gives the best answers.',
    },
    {
      value: 'samples',
      name: 'Names and samples',
      meaning: 'It sees some stored values, such as a column’s categories, but no result.',
    },
    {
      value: 'schema',
      name: 'Names only',
      meaning: 'It sees the names of tables and columns. You still get a sentence, a table and a chart.',
    },
  ]
</script>

{#if draft && review}
  <div class="dialog-body">
    {#if review.doubts.length > 0}
      <Notice tone="caution" message="{review.doubts.join(' ')} The choices below are a guess. Check them, and save." />
    {/if}
    <RadioGroup legend="What the model may see, besides your questions" options={levels} bind:value={draft.share} />
    {#key review}<HiddenColumns tables={review.tables} bind:hidden={draft.hidden} />{/key}
  </div>
  <footer class="dialog-footer">
    {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
    <div class="dialog-actions">
      <Button variant="quiet" onclick={() => privacy.close()}>Cancel</Button>
      <Button variant="primary" disabled={task.busy} onclick={() => privacy.save(draft)}>Save</Button>
    </div>
  </footer>
{/if}
