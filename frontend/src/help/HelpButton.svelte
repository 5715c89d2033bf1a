<script lang="ts">
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark'
  import { getBackend } from '../bridge/context'
  import { savingFor } from '../export/saving.svelte'
  import Button from '../ui/Button.svelte'
  import type Menu from '../ui/Menu.svelte'

  const saving = savingFor(getBackend())
  const items = [{ name: 'Save a report of this problem', onselect: () => saving.problemReport() }]

  // The start screen has no other menu, so a plain button stands in until the code for menus is wanted.
  let Loaded = $state<typeof Menu>()
  const load = async () => (Loaded = (await import('../ui/Menu.svelte')).default)
</script>

{#snippet icon()}<CircleQuestionMark size={17} />{/snippet}

{#if Loaded}
  <Loaded label="Help" {items} children={icon} open />
{:else}
  <Button variant="quiet" size="small" aria-label="Help" aria-haspopup="menu" onclick={load} children={icon} />
{/if}
