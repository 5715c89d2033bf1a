<script lang="ts" module>
  import type { Chart, Warning } from '../bridge/types'

  export interface Picture {
    chart: Chart
    warnings: Warning[]
  }
</script>

<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import type { Sheet } from '../grid/sheet.svelte'
  import Menu from '../ui/Menu.svelte'
  import { toBase64, toPng } from './files'
  import type { Saving } from './saving.svelte'

  interface Props {
    sheet: Sheet
    saving: Saving
    title: string
    picture: Picture | undefined
    oncopy: () => void
  }

  let { sheet, saving, title, picture, oncopy }: Props = $props()

  function savePicture({ chart, warnings }: Picture, ending: 'png' | 'svg') {
    void saving.file(title, ending, async () => {
      const svg = (await import('../chart/draw')).drawPicture(
        chart,
        warnings.map(({ message }) => `Warning: ${message}`),
      )
      return ending === 'png' ? toPng(svg) : toBase64(svg)
    })
  }

  const items = $derived([
    { name: 'Excel workbook', onselect: () => saving.rows(sheet, 'xlsx', title) },
    { name: 'CSV file', onselect: () => saving.rows(sheet, 'csv', title) },
    { name: 'JSON file', onselect: () => saving.rows(sheet, 'json', title) },
    ...(picture
      ? [
          { name: 'Chart as PNG', onselect: () => savePicture(picture, 'png') },
          { name: 'Chart as SVG', onselect: () => savePicture(picture, 'svg') },
        ]
      : []),
    { name: 'Copy the rows', onselect: oncopy },
  ])
</script>

<Menu label="Export" {items}><Download size={14} />Export</Menu>
