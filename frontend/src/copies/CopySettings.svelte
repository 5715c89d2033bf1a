<script lang="ts">
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Copies, CopySettings } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import { formatBytes, formatMoment, listOf } from '../values/quantities'

  const backend = getBackend()
  const task = new Task()
  let copies = $state.raw<Copies>()

  const show = (found: Promise<Copies>) => task.run(async () => (copies = await found))
  const nameOf = (paths: string[]) => listOf(paths.map((path) => path.split(/[\\/]/).at(-1) ?? path))

  function change(changes: Partial<CopySettings>) {
    if (copies) void show(backend.setCopies({ off: copies.off, budget_gb: copies.budget_gb, ...changes }))
  }

  onMount(() => void show(backend.copies()))
</script>

<section>
  <p class="aside">
    Large files are copied into a form that answers many times faster, with the same results. The copies stay on this
    computer, and your files are never changed. Changes here take effect at once.
  </p>
  {#if copies}
    {const { off, budget_gb, entries } = $derived(copies)}
    <label>
      <input type="checkbox" checked={!off} onchange={({ currentTarget }) => change({ off: !currentTarget.checked })} />
      Make fast copies of large files
    </label>
    {#if !off}
      <Field label="Space for copies" hint="When it is full, the copy that was used longest ago is removed.">
        {#snippet children(attributes)}
          <input
            {...attributes}
            class="text-input count"
            type="number"
            step="any"
            value={budget_gb}
            onchange={({ currentTarget }) => change({ budget_gb: Number(currentTarget.value) })}
          />
          GB
        {/snippet}
      </Field>
      <ul class="plain-list" aria-label="Fast copies">
        {#each entries as { id, of, bytes, made } (id)}
          <li>
            {const name = $derived(nameOf(of))}
            <span class="one-line" title={of.join('\n')}>{name}</span>
            <span class="aside">{formatBytes(bytes)}, made {formatMoment(made)}</span>
            <Button size="small" aria-label="Remove the copy of {name}" onclick={() => show(backend.removeCopy(id))}>
              Remove
            </Button>
          </li>
        {:else}
          <li class="aside">There are no copies yet.</li>
        {/each}
      </ul>
    {/if}
  {/if}
  {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding-top: 8px;
  }

  label,
  li {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  li + li {
    margin-top: 6px;
  }

  .one-line {
    flex: 1;
  }
</style>
