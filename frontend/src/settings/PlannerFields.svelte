<script lang="ts">
  import type { PlannerSettings, ProviderSettings } from '../bridge/types'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'

  let { planner = $bindable(), providers }: { planner: PlannerSettings; providers: ProviderSettings[] } = $props()

  const options = $derived([
    { value: '' as const, name: 'The same service' },
    ...providers.map(({ id, name }) => ({ value: id, name })),
  ])
</script>

<Field
  label="Model for investigations"
  hint="It plans the questions and writes the report. Another service needs its key saved first."
>
  {#snippet children(attributes)}
    <Select {...attributes} {options} bind:value={planner.provider} onchange={() => (planner.model = '')} />
    <input
      class="text-input"
      aria-label="Name of the planning model"
      placeholder="Its usual model"
      bind:value={planner.model}
    />
  {/snippet}
</Field>

<Field label="Question limit" hint="An investigation stops after this many questions.">
  {#snippet children(attributes)}
    <input {...attributes} class="text-input count" type="number" min="1" required bind:value={planner.max_steps} />
  {/snippet}
</Field>

<style>
  input:not(.count) {
    flex: 1;
  }
</style>
