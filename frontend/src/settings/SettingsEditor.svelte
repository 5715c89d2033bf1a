<script lang="ts">
  import { onMount, untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Settings } from '../bridge/types'
  import CopySettings from '../copies/CopySettings.svelte'
  import Button from '../ui/Button.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import AddressField from './AddressField.svelte'
  import AnsweringFields from './AnsweringFields.svelte'
  import BuiltinField from './BuiltinField.svelte'
  import { SettingsForm } from './form.svelte'
  import KeyField from './KeyField.svelte'
  import ModelField from './ModelField.svelte'
  import PlannerFields from './PlannerFields.svelte'
  import ProviderChoice from './ProviderChoice.svelte'
  import type { SettingsStore } from './store.svelte'

  let { settings, store }: { settings: Settings; store: SettingsStore } = $props()

  const backend = getBackend()
  const form = untrack(() => new SettingsForm(settings, store, backend))
  const hosted = $derived(form.provider?.needs_key)

  export const close = () => form.close()

  onMount(() => {
    void form.listModels()
    return () => form.cancelTest()
  })

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    void form.save()
  }
</script>

<form {onsubmit} oninput={() => (form.outcome = undefined)}>
  <div class="dialog-body">
    <ProviderChoice providers={settings.providers} chosen={form.provider} onchoose={(id) => form.choose(id)} />
    {#key form.connection}
      {#if form.isBuiltin}
        <BuiltinField bind:model={form.connection.model} />
      {:else}
        {#if !hosted}<AddressField {form} />{/if}
        <KeyField {form} />
        <ModelField {form} />
      {/if}
    {/key}
    <Disclosure label="Advanced">
      <div class="advanced">
        {#if hosted}<AddressField {form} />{/if}
        <AnsweringFields {form} />
        <PlannerFields bind:planner={form.planner} providers={settings.providers} />
      </div>
    </Disclosure>
    <Disclosure label="Fast copies"><CopySettings /></Disclosure>
  </div>

  <footer class="dialog-footer">
    {#if settings.notice}<Notice tone="caution" message={settings.notice} />{/if}
    {#if form.outcome}<Notice {...form.outcome} />{/if}
    <div class="buttons">
      {#if !form.isBuiltin}
        {const testing = $derived(form.busy === 'testing')}
        <Button
          title={testing ? undefined : 'Check that the model answers'}
          disabled={!testing && (form.lacksKey || !!form.busy)}
          onclick={() => (testing ? form.cancelTest() : form.test())}
        >
          {#if testing}<Spinner />Cancel the test{:else}Test{/if}
        </Button>
      {/if}
      <span></span>
      <Button variant="quiet" onclick={close}>Close</Button>
      <Button variant="primary" type="submit" disabled={form.busy === 'saving'}>
        {form.busy === 'saving' ? 'Saving…' : 'Save'}
      </Button>
    </div>
  </footer>
</form>

<style>
  form {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }

  .advanced {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 16px;
    padding-top: 12px;
  }

  .buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }

  span {
    flex: 1;
  }
</style>
