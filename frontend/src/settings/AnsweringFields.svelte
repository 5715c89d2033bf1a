<script lang="ts">
  import type { Mode } from '../bridge/types'
  import Field from './Field.svelte'
  import type { SettingsForm } from './form.svelte'

  let { form }: { form: SettingsForm } = $props()

  const modes: { mode: Mode; name: string; meaning: string }[] = [
    { mode: 'auto', name: 'Automatic', meaning: 'Picks what the model can do. Best for most people.' },
    { mode: 'agent', name: 'Explore', meaning: 'The model may look around the data in several steps.' },
    { mode: 'direct', name: 'Simple', meaning: 'One look-up at a time. Suits small models.' },
  ]
</script>

<fieldset>
  <legend>How questions are worked out</legend>
  {#each modes as { mode, name, meaning } (mode)}
    <label><input type="radio" name="mode" value={mode} bind:group={form.limits.mode} />{name} <small>{meaning}</small></label>
  {/each}
</fieldset>

<Field label="Time limit" hint="A single look-up in your data is stopped after this long. Raise it for very large files.">
  {#snippet children(attributes)}
    <input {...attributes} class="text-input count" type="number" min="1" required bind:value={form.limits.timeout_seconds} />
    seconds
  {/snippet}
</Field>

<Field label="Retries" hint="How often the model may try again after a look-up that did not work.">
  {#snippet children(attributes)}
    <input {...attributes} class="text-input count" type="number" min="0" required bind:value={form.limits.max_retries} />
  {/snippet}
</Field>

<Field label="Row limit" hint="The most rows of a result that the model is shown. Your table always has them all.">
  {#snippet children(attributes)}
    <input {...attributes} class="text-input count" type="number" min="1" required bind:value={form.limits.max_rows} />
    rows
  {/snippet}
</Field>

<style>
  fieldset {
    padding: 0;
    border: 0;
  }

  legend {
    padding: 0;
    font-size: 13px;
    font-weight: 600;
  }

  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
    margin-top: 6px;
  }

  [type='radio'] {
    flex: none;
    align-self: center;
    width: 16px;
    height: 16px;
    border: 1px solid var(--text-quiet);
    border-radius: 50%;
    appearance: none;
  }

  [type='radio']:checked {
    border: 5px solid var(--accent-text);
  }

  small {
    color: var(--text-quiet);
    font-size: 12.5px;
  }

  .count {
    width: 96px;
  }
</style>
