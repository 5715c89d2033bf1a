<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import { getBackend } from '../bridge/context'
  import type { BridgeLine, Pairing, Reconciliation } from '../bridge/types'
  import { savingFor } from '../export/saving.svelte'
  import Loaded from '../grid/Loaded.svelte'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import { locale } from '../values/locale'

  interface Props {
    database: string
    bridge: Reconciliation
    includesAll?: boolean
    /** These open the form on the pairing, and compare again by another. */
    onedit?: () => void
    onpair?: (pairing: Pairing) => void
  }

  let { database, bridge, includesAll = false, onedit, onpair }: Props = $props()

  const backend = getBackend()
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 4 }
  const total = new Intl.NumberFormat(locale, digits)
  const step = new Intl.NumberFormat(locale, { ...digits, signDisplay: 'exceptZero' })

  const { pairing, lines, likely } = $derived(bridge)
  const wanted = $derived({ pairing, include_all: includesAll })
  let opened = $state.raw<BridgeLine>()

  const count = (rows: number) => (rows > 0 ? rows.toLocaleString(locale) : '')
  const amountOf = (line: BridgeLine) => (line.class ? step : total).format(line.amount as Intl.StringNumericLiteral)
</script>

<div class="card">
  <div class="lines">
    <table aria-label="From {pairing.left.table} to {pairing.right.table}">
      <thead>
        <tr>
          <th scope="col">Line</th>
          <th scope="col">Rows in {pairing.left.table}</th>
          <th scope="col">Rows in {pairing.right.table}</th>
          {#if pairing.left.amount}<th scope="col">Amount</th>{/if}
        </tr>
      </thead>
      <tbody>
        {#each lines as line, index (index)}
          <tr class={{ total: !line.class }}>
            <th scope="row">
              {#if line.class}<button onclick={() => (opened = line)}>{line.title}</button>{:else}{line.title}{/if}
            </th>
            <td>{count(line.left_rows)}</td>
            <td>{count(line.right_rows)}</td>
            {#if line.amount}<td>{amountOf(line)}</td>{/if}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#each likely as { left, right, why }, index (index)}
    <p class="likely">
      <span>Is “{right}” the same as “{left}”? <span class="aside">{why}</span></span>
      {#if onpair}
        <Button size="small" onclick={() => onpair({ ...pairing, same: [...pairing.same, { left, right }] })}>
          Yes, pair them
        </Button>
      {/if}
    </p>
  {/each}
  <footer>
    {#if onedit}<Button size="small" variant="quiet" onclick={onedit}>Change the pairing</Button>{/if}
    <Button size="small" variant="quiet" onclick={() => savingFor(backend).reconciliation(database, wanted)}>
      <Download size={14} />Export as a workbook
    </Button>
  </footer>
</div>

<Modal title={opened?.title ?? ''} wide bind:open={() => !!opened, () => (opened = undefined)}>
  {#if opened}
    {const line = $derived(opened)}
    <div class="dialog-body">
      <p class="aside">As they are in the two tables now.</p>
      <div>
        <Loaded {database} title={line.title} read={(job) => backend.reconciledRows(job, wanted, line.class)} />
      </div>
    </div>
  {/if}
</Modal>

<style>
  .lines {
    overflow-x: auto;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
    font-weight: inherit;
    text-align: end;
  }

  th:first-child {
    text-align: start;
  }

  thead {
    color: var(--text-soft);
    font-size: 12.5px;
  }

  .total {
    background: var(--stripe);
    font-weight: 600;
  }

  button {
    color: var(--accent-text);
    text-decoration: underline dotted;
  }

  .likely {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding: 6px 8px 6px 16px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  footer {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    padding: 4px 8px;
  }
</style>
