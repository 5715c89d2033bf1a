<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal'
  import type { Chart, ResultColumn } from '../bridge/types'
  import Menu from '../ui/Menu.svelte'
  import { pickChoices } from './picks'

  interface Props {
    columns: ResultColumn[]
    chart: Chart | null
    onpick: (picks: string[]) => void
  }

  let { columns, chart, onpick }: Props = $props()

  const choices = $derived(pickChoices(columns, chart))
</script>

{#if choices.length > 0}
  <Menu label="What to draw" items={choices.map(({ name, picks }) => ({ name, onselect: () => onpick(picks) }))}>
    <SlidersHorizontal size={14} />
  </Menu>
{/if}
