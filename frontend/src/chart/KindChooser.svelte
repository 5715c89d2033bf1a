<script lang="ts">
  import type { ChartKind } from '../bridge/types'
  import { kinds } from './kinds'

  interface Props {
    choices: ChartKind[]
    chosen: ChartKind | 'none'
    onchoose: (kind: ChartKind | 'none') => void
  }

  let { choices, chosen, onchoose }: Props = $props()
</script>

<div role="group" aria-label="Kind of chart">
  {#each [...choices, 'none' as const] as kind (kind)}
    {const { name, Icon } = kinds[kind]}
    <button aria-label={name} title={name} aria-pressed={kind === chosen} onclick={() => onchoose(kind)}>
      <Icon size={15} />
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    gap: 2px;
  }

  button {
    display: grid;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: 7px;
    color: var(--text-quiet);
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent-text);
  }
</style>
