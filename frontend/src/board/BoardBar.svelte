<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock'
  import Download from '@lucide/svelte/icons/download'
  import Funnel from '@lucide/svelte/icons/funnel'
  import Plus from '@lucide/svelte/icons/plus'
  import { getBackend } from '../bridge/context'
  import type { BoardFilter, BoardItem, BoardLayout } from '../bridge/types'
  import { newId } from '../conversation/ids'
  import { savingFor } from '../export/saving.svelte'
  import type { Option } from '../tables/options'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import Modal from '../ui/Modal.svelte'
  import type { Boards } from './boards.svelte'
  import FilterForm from './FilterForm.svelte'
  import { formats } from './formats'
  import { filterName, tilesOf, withFilter } from './layout'
  import PeriodPicker from './PeriodPicker.svelte'
  import ScheduleForm from './ScheduleForm.svelte'

  let { boards, board, fields }: { boards: Boards; board: BoardLayout; fields: Option[] } = $props()

  const saving = savingFor(getBackend())
  let filtering = $state.raw<BoardFilter>()
  let scheduling = $state(false)

  const add = (kind: BoardItem['kind']) => () => boards.change({ items: [...board.items, { id: newId(), kind }] })

  function applyFilter(filter: BoardFilter) {
    const others = board.filters.filter(({ column }) => column !== filtering?.column)
    filtering = undefined
    void boards.change({ filters: withFilter(others, filter) })
  }
</script>

<div class="bar">
  <PeriodPicker period={board.period} onchoose={(period) => boards.change({ period })} />
  {#each board.filters as filter (filter.column)}
    <Button size="small" title={filter.column} onclick={() => (filtering = filter)}>
      <span class="one-line chip">{filterName(filter)}</span>
    </Button>
  {/each}
  <Button size="small" variant="quiet" onclick={() => (filtering = { column: '', values: [] })}>
    <Funnel size={14} />Add a filter
  </Button>
  <span class="gap"></span>
  <Menu
    label="Add to the board"
    items={[
      { name: 'A heading', onselect: add('heading'), movesFocus: true },
      { name: 'Some text', onselect: add('text'), movesFocus: true },
    ]}
  >
    <Plus size={14} />Add
  </Menu>
  {#if tilesOf(board).length > 0}
    <Menu
      label="Export the board"
      items={formats.map(({ name, value }) => ({ name, onselect: () => saving.board(boards.job(), board.id, value) }))}
    >
      <Download size={14} />Export
    </Menu>
    <Button size="small" variant="quiet" onclick={() => (scheduling = true)}>
      <CalendarClock size={14} />Every month…
    </Button>
  {/if}
</div>

<Modal title="Filter every tile" bind:open={() => !!filtering, () => (filtering = undefined)}>
  {#if filtering}<FilterForm database={boards.database} {fields} from={filtering} ondone={applyFilter} />{/if}
</Modal>
<Modal title="Make “{board.name}” every month" bind:open={scheduling}>
  <ScheduleForm {boards} {board} ondone={() => (scheduling = false)} />
</Modal>

<style>
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    padding: 0 var(--gutter) 12px;
  }

  .gap {
    flex: 1;
  }

  .chip {
    max-width: 220px;
  }
</style>
