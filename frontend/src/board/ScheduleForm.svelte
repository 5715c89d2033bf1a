<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { BoardLayout, Mail, Schedule } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Choice from '../ui/Choice.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { Task } from '../ui/task.svelte'
  import TextField from '../ui/TextField.svelte'
  import type { Boards } from './boards.svelte'
  import { formats } from './formats'
  import { hourName, movingPeriods } from './layout'
  import MailFields from './MailFields.svelte'

  let { boards, board, ondone }: { boards: Boards; board: BoardLayout; ondone: () => void } = $props()

  const LAST_DAY = 28
  const numbered = (count: number, first: number, name: (number: number) => string) =>
    Array.from({ length: count }, (_, index) => ({ value: String(first + index), name: name(first + index) }))

  const hasDialogs = getBackend().pickPath !== null
  const task = new Task()
  const stored = untrack(() => board.schedule)
  const when = $state<Schedule>({ day: 1, hour: 8, period: 'last month', format: 'pdf', ...stored, mail: undefined })
  let mail = $state<Mail>({ host: '', port: 587, encryption: 'starttls', user: '', from: '', to: '', ...stored?.mail })
  let sends = $state(!!stored?.mail)
  let password = $state('')

  async function save(schedule?: Schedule) {
    if (await task.run(() => boards.schedule(board, schedule, password))) ondone()
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    void save($state.snapshot({ ...when, mail: sends ? mail : undefined }))
  }
</script>

<form {onsubmit}>
  <div class="dialog-body">
    <div class="pair">
      <Choice
        label="Day of the month"
        options={numbered(LAST_DAY, 1, String)}
        bind:value={() => String(when.day), (day) => (when.day = Number(day))}
      />
      <Choice
        label="Time"
        options={numbered(24, 0, hourName)}
        bind:value={() => String(when.hour), (hour) => (when.hour = Number(hour))}
      />
      <Choice label="Period to report on" options={movingPeriods} bind:value={when.period} />
      <Choice label="Format" options={formats} bind:value={when.format} />
    </div>
    <TextField label="Folder" readonly value={board.folder}>
      {#if hasDialogs}<Button onclick={() => task.run(() => boards.chooseFolder(board))}>Choose…</Button>{/if}
    </TextField>
    <label><input type="checkbox" bind:checked={sends} /> Also send it by email</label>
    {#if sends}<MailFields bind:mail bind:password isSaved={!!stored?.mail?.user} />{/if}
  </div>
  <footer class="dialog-footer">
    {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
    <p class="aside">
      Your computer makes it while you are signed in, with the app closed and no model. If that fails, or the data has
      not changed, you get a note that says so.
    </p>
    <div class="dialog-actions">
      {#if task.busy}<Spinner label="Saving" />{/if}
      {#if board.schedule}
        <Button variant="quiet" disabled={task.busy} onclick={() => save()}>Remove the schedule</Button>
      {/if}
      <Button variant="primary" type="submit" disabled={task.busy}>Schedule it</Button>
    </div>
  </footer>
</form>

<style>
  form {
    display: contents;
  }

  .dialog-body {
    gap: 6px;
  }
</style>
