import ChartArea from '@lucide/svelte/icons/chart-area'
import ChartBar from '@lucide/svelte/icons/chart-bar-big'
import ChartColumn from '@lucide/svelte/icons/chart-column-big'
import ChartColumnStacked from '@lucide/svelte/icons/chart-column-stacked'
import ChartLine from '@lucide/svelte/icons/chart-line'
import ChartNoAxesColumn from '@lucide/svelte/icons/chart-no-axes-column'
import ChartPie from '@lucide/svelte/icons/chart-pie'
import ChartScatter from '@lucide/svelte/icons/chart-scatter'
import Hash from '@lucide/svelte/icons/hash'
import Table from '@lucide/svelte/icons/table'

export const kinds = {
  figure: { name: 'Single figure', Icon: Hash },
  bar: { name: 'Bar chart', Icon: ChartColumn },
  horizontal: { name: 'Horizontal bar chart', Icon: ChartBar },
  stacked: { name: 'Stacked bar chart', Icon: ChartColumnStacked },
  line: { name: 'Line chart', Icon: ChartLine },
  area: { name: 'Area chart', Icon: ChartArea },
  pie: { name: 'Pie chart', Icon: ChartPie },
  scatter: { name: 'Scatter chart', Icon: ChartScatter },
  histogram: { name: 'Histogram', Icon: ChartNoAxesColumn },
  none: { name: 'Table only', Icon: Table },
}
