<script lang="ts" module>
  /** A cell of a result, with the words that name it in the dialog's title. */
  export interface Total {
    result: string
    row: number
    column: number
    label: string
  }
</script>

<script lang="ts">
  import { getBackend } from '../bridge/context'
  import Modal from '../ui/Modal.svelte'
  import Loaded from './Loaded.svelte'

  /** The dialog is open while this is set. */
  let { database, total = $bindable() }: { database: string; total: Total | undefined } = $props()

  const backend = getBackend()
  const title = $derived(`The rows behind ${total?.label || 'this figure'}`)
</script>

<Modal {title} wide bind:open={() => total !== undefined, () => (total = undefined)}>
  {#if total}
    {const { result, row, column } = total}
    <div class="dialog-body">
      <p class="aside">As they are in the database now.</p>
      <div><Loaded {database} {title} read={(job) => backend.behindCell(job, result, row, column)} /></div>
    </div>
  {/if}
</Modal>
