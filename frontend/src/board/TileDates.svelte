<script lang="ts">
  import type { Dates, DateUnit, Speaker } from '../bridge/types'
  import Select from '../ui/Select.svelte'

  let { dates, onchoose }: { dates: Dates; onchoose: (unit: DateUnit) => void } = $props()

  const id = $props.id()

  const options: { value: DateUnit; name: string }[] = [
    { value: 'never', name: 'Dates stay fixed' },
    { value: 'day', name: 'Dates move each day' },
    { value: 'week', name: 'Dates move each week' },
    { value: 'month', name: 'Dates move each month' },
    { value: 'quarter', name: 'Dates move each quarter' },
    { value: 'year', name: 'Dates move each year' },
  ]

  const remarks: Record<Speaker, string> = {
    nobody: 'This tile keeps the dates that it was pinned with.',
    model: 'A guess from your question.',
    user: '',
  }
</script>

<div class="dates">
  <div class="choice">
    <Select
      small
      aria-label="How the dates move"
      aria-describedby={id}
      {options}
      bind:value={() => dates.moves, onchoose}
    />
  </div>
  <p {id} class="aside">{remarks[dates.said_by]}</p>
</div>

<style>
  .dates {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }

  .choice {
    flex: none;
  }
</style>
