<script lang="ts">
  import Field from '../ui/Field.svelte'
  import type { SettingsForm } from './form.svelte'

  let { form }: { form: SettingsForm } = $props()

  const hint = $derived(
    form.provider?.needs_key
      ? 'Change this only if your company gave you another address. You will need to enter the key again.'
      : 'Where Ollama, LM Studio or llama.cpp is running. That program shows its address.',
  )
</script>

<Field label="Server address" {hint}>
  {#snippet children(attributes)}
    <!-- Models are listed on leaving the field, so that a key is never sent to a half-typed address. -->
    <input
      {...attributes}
      class="text-input"
      inputmode="url"
      spellcheck="false"
      bind:value={form.connection.base_url}
      onchange={() => form.listModels()}
    />
  {/snippet}
</Field>
