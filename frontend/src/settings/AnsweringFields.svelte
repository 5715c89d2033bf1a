<script lang="ts">
  import type { Mode } from '../bridge/types'
  import Field from '../ui/Field.svelte'
  import RadioGroup from '../ui/RadioGroup.svelte'
  import type { SettingsForm } from './form.svelte'

  let { form }: { form: SettingsForm } = $props()

  const modes: { value: Mode; name: string; meaning: string }[] = [
    { value: 'auto', name: 'Automatic', meaning: 'Picks what the model can do. Best for most people.' },
    { value: 'agent', name: 'Explore', meaning: 'The model may look around the data in several steps.' },
    { value: 'direct', name: 'Simple', meaning: 'One look-up at a time. Suits small models.' },
  ]
</script>

<RadioGroup legend="How questions are worked out" options={modes} bind:value={form.limits.mode} />

<Field
  label="Time limit"
  hint="A single look-up in your data is stopped after this long. Raise it for very large files."
>
  {#snippet children(attributes)}
    <input
      {...attributes}
      class="text-input count"
      type="number"
      min="1"
      required
      bind:value={form.limits.timeout_seconds}
    />
    seconds
  {/snippet}
</Field>

<Field label="Retries" hint="How often the model may try again after a look-up that did not work.">
  {#snippet children(attributes)}
    <input
      {...attributes}
      class="text-input count"
      type="number"
      min="0"
      required
      bind:value={form.limits.max_retries}
    />
  {/snippet}
</Field>

<Field label="Row limit" hint="The most rows of a result that the model is shown. Your table always has them all.">
  {#snippet children(attributes)}
    <input {...attributes} class="text-input count" type="number" min="1" required bind:value={form.limits.max_rows} />
    rows
  {/snippet}
</Field>
