<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import type { AnswerProposal } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { getDefinitions } from './context'
  import Effects from './Effects.svelte'

  let { proposal }: { proposal: AnswerProposal } = $props()

  const definitions = getDefinitions()
  let noted = $state(false)
  let failure = $state('')
  const saved = $derived(proposal.note ? noted : definitions.includes(proposal))

  async function save() {
    noted = await definitions.accept(proposal)
    failure = definitions.task.failure
  }
</script>

<section class="card" aria-label="Something to remember">
  <h3>{saved ? 'Remembered' : 'Remember this from now on?'}</h3>
  <Effects {proposal} />
  {#if proposal.note}
    <p class="aside">This is kept as a note. The model reads notes, but nothing holds it to them.</p>
  {/if}
  {#if failure}<Notice tone="bad" message={failure} />{/if}
  <div>
    {#if !saved}
      <Button size="small" variant="primary" disabled={definitions.task.busy} onclick={save}>Save</Button>
    {:else if !proposal.note}
      <Button size="small" variant="quiet" onclick={definitions.show}><Check size={15} />In your definitions</Button>
    {/if}
  </div>
</section>

<style>
  section {
    display: grid;
    gap: 8px;
    padding: 12px 16px;
  }

  h3 {
    color: var(--text-quiet);
    font-size: 13px;
    font-weight: 500;
  }
</style>
