<script lang="ts" module>
  /** A stored value, and what it means. */
  export interface Pair {
    stored: string
    means: string
  }
</script>

<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import Button from '../../ui/Button.svelte'
  import StoredValue from './StoredValue.svelte'

  let {
    legend,
    add,
    field,
    pairs = $bindable(),
  }: { legend: string; add: string; field: string; pairs: Pair[] } = $props()
</script>

<fieldset class="rows">
  <legend>{legend}</legend>
  {#each pairs as pair, index (pair)}
    <div>
      <StoredValue label="Stored as" {field} bind:value={pair.stored} />
      <StoredValue label="Means" {field} bind:value={pair.means} />
      <Button size="icon" variant="quiet" aria-label="Remove" onclick={() => pairs.splice(index, 1)}>
        <X size={14} />
      </Button>
    </div>
  {/each}
  <div>
    <Button size="small" variant="quiet" onclick={() => pairs.push({ stored: '', means: '' })}>
      <Plus size={14} />{add}
    </Button>
  </div>
</fieldset>
