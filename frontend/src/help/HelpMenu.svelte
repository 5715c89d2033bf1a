<script lang="ts">
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark'
  import { getBackend } from '../bridge/context'
  import { savingFor } from '../export/saving.svelte'
  import Menu from '../ui/Menu.svelte'

  const saving = savingFor(getBackend())
</script>

<Menu label="Help" items={[{ name: 'Save a report of this problem', onselect: () => saving.problemReport() }]}>
  <CircleQuestionMark size={17} />
</Menu>
