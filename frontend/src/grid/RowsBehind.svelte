<script lang="ts" module>
  /** A row of a result, with the words that name it in the dialog's title. */
  export interface Total {
    result: string
    row: number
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
    {const { result, row } = total}
    <div class="dialog-body">
      <p class="aside">As they are in the database now.</p>
      <div><Loaded {database} {title} read={(job) => backend.behind(job, result, row)} /></div>
    </div>
  {/if}
</Modal>
