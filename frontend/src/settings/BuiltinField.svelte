<script lang="ts">
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { BuiltinModel, BuiltinStatus } from '../bridge/types'
  import { builtinModel } from '../setup/setup.svelte'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'
  import RadioGroup from '../ui/RadioGroup.svelte'
  import { Task } from '../ui/task.svelte'
  import { formatBytes } from '../values/quantities'

  /** `model` is an id, or the path of the user's own file. */
  let { model = $bindable() }: { model: string } = $props()

  const OWN = 'own'

  const backend = getBackend()
  const task = new Task()
  let status = $state.raw<BuiltinStatus>()
  let choice = $state('')

  function describe({ id, name, about, size, fits, recommended, downloaded }: BuiltinModel) {
    const memory = fits ? '' : ' It needs more memory than this computer has.'
    return {
      value: id,
      name: `${name}${recommended ? ' (recommended)' : ''}`,
      meaning: `${about} ${downloaded ? 'Already downloaded.' : `${formatBytes(size)} to download.`}${memory}`,
    }
  }

  function choose(value: string) {
    choice = value
    model = value === OWN ? '' : value
  }

  onMount(() =>
    task.run(async () => {
      status = await backend.builtinStatus()
      choice = builtinModel(status, model)?.id ?? OWN
    }),
  )

  const pick = () => task.run(async () => (model = (await backend.pickPath?.('Choose a GGUF file')) || model))
</script>

{#if task.failure || status?.obstacle}<Notice tone="caution" message={task.failure || (status?.obstacle ?? '')} />{/if}
{#if status}
  {const own = { value: OWN, name: 'A model file of your own', meaning: 'In the GGUF format.' }}
  <RadioGroup legend="Model" options={[...status.models.map(describe), own]} bind:value={() => choice, choose} />
{/if}
{#if choice === OWN}
  <Field label="File" hint="It is used where it lies.">
    {#snippet children(attributes)}
      <input {...attributes} class="text-input" required spellcheck="false" bind:value={model} />
      {#if backend.pickPath}<Button onclick={pick}>Choose…</Button>{/if}
    {/snippet}
  </Field>
{/if}
