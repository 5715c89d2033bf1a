<script lang="ts" module>
  import type { Result } from '../bridge/types'
  import type { Pointed } from '../chart/shape'

  /** A cell of a result, with the words that name it in the dialog's title. */
  export interface Total {
    from: Result
    point: Pointed
  }
</script>

<script lang="ts">
  import { getBackend } from '../bridge/context'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Loaded from './Loaded.svelte'

  interface Props {
    database: string
    /** The dialog is open while this is set. */
    total: Total | undefined
    onwhy?: (total: Total) => void
  }

  let { database, total = $bindable(), onwhy }: Props = $props()

  const backend = getBackend()
  const title = $derived(`The rows behind ${total?.point.label || 'this figure'}`)
</script>

<Modal {title} wide bind:open={() => total !== undefined, () => (total = undefined)}>
  {#if total}
    {const shown = total}
    {const { row, column, summed } = shown.point}
    <div class="dialog-body">
      {#if summed}
        {const arrangement = { sort: null, filters: [], decimal: '.', rows: summed }}
        <p class="aside">These rows of the result were added up for the chart.</p>
        <div><Loaded {database} {title} read={(job) => backend.arrange(job, shown.from.id, arrangement)} /></div>
      {:else}
        <header>
          <p class="aside">As they are in the database now.</p>
          {#if onwhy}<Button size="small" onclick={() => onwhy(shown)}>Why did it change?</Button>{/if}
        </header>
        <div><Loaded {database} {title} read={(job) => backend.behindCell(job, shown.from.id, row, column)} /></div>
      {/if}
    </div>
  {/if}
</Modal>

<style>
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
  }
</style>
