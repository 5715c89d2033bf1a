<script lang="ts">
  import type { Waterfall } from '../bridge/types'
  import { stepsOf } from './steps'

  let { change }: { change: Waterfall } = $props()

  let chosen = $state(0)
  const split = $derived(change.splits[chosen] ?? change.splits[0])
</script>

<div class="card">
  {#if change.splits.length > 1}
    <div class="splits" role="group" aria-label="Split the change">
      {#each change.splits as { by }, index (index)}
        <button aria-pressed={change.splits[index] === split} onclick={() => (chosen = index)}>By {by}</button>
      {/each}
    </div>
  {/if}
  <table aria-label="{change.measure}, from {change.from} to {change.to}">
    <tbody>
      {#each stepsOf(change, split) as { label, text, kind, from, to }, index (index)}
        <tr class={kind}>
          <th scope="row" dir="auto">{label}</th>
          <td class="track" aria-hidden="true">
            <span style:margin-left="{100 * from}%" style:width="{100 * (to - from)}%"></span>
          </td>
          <td>{text}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .card {
    padding: 10px 16px 12px;
  }

  .splits {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    margin-bottom: 8px;
  }

  button {
    padding: 4px 10px;
    border-radius: 7px;
    color: var(--text-soft);
    font-size: 13px;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent-text);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    font-size: 13.5px;
    font-variant-numeric: tabular-nums;
  }

  th {
    padding: 4px 12px 4px 0;
    font-weight: inherit;
    overflow-wrap: anywhere;
    text-align: start;
  }

  td {
    padding-left: 12px;
    text-align: end;
    white-space: nowrap;
  }

  .track {
    width: 52%;
  }

  span {
    display: block;
    min-width: 2px;
    height: 18px;
    border-radius: 3px;
    background: var(--accent);
  }

  .total {
    font-weight: 600;
  }

  .rise span {
    background: var(--good);
  }

  .fall span {
    background: var(--bad);
  }
</style>
