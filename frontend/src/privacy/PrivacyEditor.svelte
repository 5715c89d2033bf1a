<script lang="ts">
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Database, Privacy, Share } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import RadioGroup from '../ui/RadioGroup.svelte'
  import { Task } from '../ui/task.svelte'
  import HiddenColumns from './HiddenColumns.svelte'

  let { database, onclose }: { database: Database; onclose: () => void } = $props()

  const backend = getBackend()
  const task = new Task()
  let privacy = $state<Privacy>()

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

  onMount(async () => {
    // If the saved choices cannot be read, the user chooses again, starting from the strictest.
    if (!(await task.run(async () => (privacy = await backend.privacy(database.id)))))
      privacy = { share: 'schema', hidden: [] }
  })

  async function save(chosen: Privacy) {
    if (await task.run(() => backend.setPrivacy(database.id, $state.snapshot(chosen)))) onclose()
  }
</script>

{#if privacy}
  <div class="dialog-body">
    <RadioGroup legend="What the model may see, besides your questions" options={levels} bind:value={privacy.share} />
    <HiddenColumns tables={database.tables} bind:hidden={privacy.hidden} />
  </div>
  <footer class="dialog-footer">
    {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
    <div class="dialog-actions">
      <Button variant="quiet" onclick={onclose}>Cancel</Button>
      <Button variant="primary" disabled={task.busy} onclick={() => privacy && save(privacy)}>Save</Button>
    </div>
  </footer>
{/if}
