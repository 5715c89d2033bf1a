<script lang="ts">
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import type { SettingsForm } from './form.svelte'

  let { form }: { form: SettingsForm } = $props()

  const held = $derived(form.provider?.key ?? 'none')
  const hints = $derived({
    none: form.provider?.needs_key
      ? `A kind of password. Create one in your ${form.provider.name} account, under “API keys”.`
      : 'Only needed if your server asks for one.',
    keyring: 'Your key is saved in this computer’s secure password store.',
    memory: 'Your key is kept only until you close the app.',
    environment: 'A key was given to the app when it started, in an environment variable.',
  })
</script>

<Field label="API key" hint={hints[held]}>
  {#snippet children(attributes)}
    <input
      {...attributes}
      class="text-input"
      type="password"
      autocomplete="off"
      placeholder={held === 'none' ? 'Paste your key' : 'Paste a new key to replace it'}
      bind:value={form.connection.key}
      onchange={() => form.listModels()}
    />
    {#if held === 'keyring' || held === 'memory'}
      <Button disabled={!!form.busy} onclick={() => form.forgetKey()}>Forget key</Button>
    {/if}
  {/snippet}
</Field>
