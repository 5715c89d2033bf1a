<script lang="ts">
  import { onMount, untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Pairing } from '../bridge/types'
  import { newId } from '../conversation/ids'
  import { columnsOf, optionsOf } from '../tables/options'
  import Button from '../ui/Button.svelte'
  import Choice from '../ui/Choice.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { Task } from '../ui/task.svelte'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'
  import PairingFields from './PairingFields.svelte'

  interface Props {
    open: OpenDatabase
    /** Without a pairing to start from, one is proposed. */
    from?: Pairing
    onpair: (pairing: Pairing) => void
    oncancel: () => void
  }

  let { open, from, onpair, oncancel }: Props = $props()

  const backend = getBackend()
  const proposing = new Task()
  const { id, tables, sheets } = untrack(() => open.database)
  const likeliest = (sheets.length > 1 ? sheets : tables.map(({ name }) => name)).slice(-2)
  const first = untrack(() => structuredClone(from))
  const names = $state({
    left: first?.left.table ?? likeliest[0] ?? '',
    right: first?.right.table ?? likeliest[1] ?? '',
  })
  let pairing = $state(first)

  // An answer may later be shown to the model, so it cannot use a hidden column.
  const shownOf = (table: string) =>
    columnsOf(tables, table).filter(
      ({ value }) => !open.privacy.review?.hidden.some((hidden) => hidden.table === table && hidden.column === value),
    )

  async function propose() {
    const { left, right } = names
    pairing = undefined
    await proposing.run(async () => {
      const proposed = await backend.proposePairing({ run: newId(), database: id }, left, right)
      if (names.left === left && names.right === right) pairing = proposed
    })
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    if (pairing) onpair($state.snapshot(pairing))
  }

  onMount(() => void (pairing ?? propose()))
</script>

<form {onsubmit}>
  <div class="dialog-body">
    <div class="pair">
      <Choice label="Start from" options={optionsOf(tables)} bind:value={names.left} onchange={propose} />
      <Choice label="Compare with" options={optionsOf(tables)} bind:value={names.right} onchange={propose} />
    </div>
    {#if pairing}
      <PairingFields
        bind:pairing
        columns={{ left: shownOf(pairing.left.table), right: shownOf(pairing.right.table) }}
      />
    {:else if proposing.failure}
      <Notice tone="caution" message={proposing.failure} />
    {:else}
      <Spinner label="Looking at the two tables" />
    {/if}
  </div>
  <footer class="dialog-footer">
    <div class="dialog-actions">
      <p class="aside">The pairing is a guess from the tables’ values, so look it over. No model is used.</p>
      <Button variant="quiet" onclick={oncancel}>Cancel</Button>
      <Button variant="primary" type="submit" disabled={!pairing}>Compare</Button>
    </div>
  </footer>
</form>

<style>
  form {
    display: contents;
  }

  .dialog-body {
    gap: 10px;
  }

  p {
    flex: 1 1 240px;
  }
</style>
