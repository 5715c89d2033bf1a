<script lang="ts">
  import { changeOf } from '../changes'
  import { getDefinitions } from '../context'
  import ChangeForm from './ChangeForm.svelte'
  import Choice from '../../ui/Choice.svelte'

  const { calendar } = getDefinitions().content
  const monthName = new Intl.DateTimeFormat('en', { month: 'long' })
  const months = Array.from({ length: 11 }, (_, index) => ({
    value: String(index + 2),
    name: monthName.format(new Date(2000, index + 1)),
  }))
  const days = ['Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'].map((name) => ({
    value: name.toLowerCase(),
    name,
  }))
  const zones = Intl.supportedValuesOf('timeZone').map((name) => ({ value: name, name }))

  const fields = $state({
    year_starts: (calendar.year_starts ?? 1) > 1 ? String(calendar.year_starts) : '',
    week_starts: calendar.week_starts?.toLowerCase().replace('monday', '') ?? '',
    time_zone: calendar.time_zone ?? '',
  })
  const change = $derived(
    changeOf(
      { calendar: { ...fields, year_starts: Number(fields.year_starts) } },
      Object.entries(fields).flatMap(([key, value]) => (value ? [] : [['calendar', key]])),
    ),
  )
</script>

<ChangeForm {change}>
  <div class="pair">
    <Choice label="The year starts in" none="January" options={months} bind:value={fields.year_starts} />
    <Choice label="The week starts on" none="Monday" options={days} bind:value={fields.week_starts} />
  </div>
  <Choice
    label="Time zone"
    hint="Times that are stored in UTC are moved into it before they are cut into days."
    none="Not set"
    options={zones}
    bind:value={fields.time_zone}
  />
</ChangeForm>
