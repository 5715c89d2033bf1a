<script lang="ts">
  import { untrack } from 'svelte'
  import type { Alert, ResultColumn } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Choice from '../ui/Choice.svelte'
  import TextField from '../ui/TextField.svelte'
  import { decimal } from '../values/locale'
  import { readAmount } from '../values/typed'

  interface Props {
    measures: ResultColumn[]
    from: Alert | undefined
    /** With no alert, the tile's is to be taken away. */
    ondone: (alert?: Alert) => void
  }

  let { measures, from, ondone }: Props = $props()

  const scaleOf = (column?: string) => (measures.find(({ name }) => name === column)?.fraction ? 100 : 1)
  const form = $state(
    untrack(() => ({
      column: from?.column ?? measures[0]?.name ?? '',
      side: from?.above ? 'above' : 'below',
      limit: from ? String(+(from.limit * scaleOf(from.column)).toPrecision(15)).replace('.', decimal) : '',
    })),
  )
  const limit = $derived(readAmount(form.limit, decimal))

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    if (limit !== undefined)
      ondone({ column: form.column, above: form.side === 'above', limit: limit / scaleOf(form.column) })
  }
</script>

<form {onsubmit}>
  <div class="dialog-body">
    <div class="pair">
      <Choice
        label="When"
        options={measures.map(({ name, title }) => ({ value: name, name: title }))}
        bind:value={form.column}
      />
      <Choice
        label="Is"
        options={[
          { value: 'below', name: 'Below' },
          { value: 'above', name: 'Above' },
        ]}
        bind:value={form.side}
      />
      <TextField
        label={scaleOf(form.column) === 1 ? 'Limit' : 'Limit, in per cent'}
        inputmode="decimal"
        hint={form.limit && limit === undefined ? `Type a number, such as 10000 or 2${decimal}5.` : ''}
        bind:value={form.limit}
      />
    </div>
    <p class="aside">Every row is tested at each refresh. A raised alert heads the report and its mail.</p>
  </div>
  <footer class="dialog-footer">
    <div class="dialog-actions">
      {#if from}<Button variant="quiet" onclick={() => ondone()}>Remove it</Button>{/if}
      <Button variant="primary" type="submit" disabled={limit === undefined}>Save</Button>
    </div>
  </footer>
</form>

<style>
  form {
    display: contents;
  }
</style>
