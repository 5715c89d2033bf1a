<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down'
  import { Combobox } from 'bits-ui'
  import { countOf } from '../values/quantities'
  import Field from '../ui/Field.svelte'
  import type { SettingsForm } from './form.svelte'
  import { searchModels } from './models'

  let { form }: { form: SettingsForm } = $props()

  const MOST_LISTED = 100

  let open = $state(false)
  let search = $state('')
  const matching = $derived(searchModels(form.models, search))

  const hint = $derived.by(() => {
    if (form.lacksKey) return 'Enter your key to see the models you can choose from.'
    if (form.listing) return 'Looking for models…'
    if (form.listFailure) return `${form.listFailure} You can still type a model’s name.`
    return `${countOf(form.models.length, 'model')} available. Choose from the list, or type a name.`
  })

  function type(text: string) {
    search = text
    form.connection.model = text
  }

  function choose(model: string) {
    search = ''
    form.connection.model = model
    form.outcome = undefined
  }
</script>

<Field label="Model" {hint}>
  {#snippet children(attributes)}
    <Combobox.Root
      type="single"
      allowDeselect={false}
      inputValue={form.connection.model}
      bind:value={() => form.connection.model, choose}
      bind:open
    >
      <Combobox.Input
        {...attributes}
        class="text-input"
        spellcheck="false"
        placeholder={form.provider?.needs_key ? 'Choose a model' : 'The first model on the server'}
        onclick={() => (open = true)}
        oninput={({ currentTarget }) => type(currentTarget.value)}
      />
      <span class="arrows"><ChevronsUpDown size={15} /></span>
      {#if matching.length > 0}
        <Combobox.Portal>
          <Combobox.Content class="popup" sideOffset={4} collisionPadding={12}>
            {#each matching.slice(0, MOST_LISTED) as model (model)}
              <Combobox.Item class="popup-item" value={model.id} label={model.id}>
                <span class="name one-line">{model.name || model.id}</span>
                {#if model.name && model.name !== model.id}<small class="one-line">{model.id}</small>{/if}
                {#if model.id === form.connection.model}<Check size={15} />{/if}
              </Combobox.Item>
            {/each}
            {#if matching.length > MOST_LISTED}<small class="more">Type to find the others.</small>{/if}
          </Combobox.Content>
        </Combobox.Portal>
      {/if}
    </Combobox.Root>
  {/snippet}
</Field>

<style>
  .arrows {
    position: absolute;
    right: 11px;
    display: flex;
    color: var(--text-quiet);
    pointer-events: none;
  }

  .name {
    flex: auto;
  }

  small {
    color: var(--text-quiet);
    font-size: 12px;
  }

  .more {
    display: block;
    padding: 7px 9px;
  }
</style>
