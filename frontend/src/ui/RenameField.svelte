<script lang="ts">
  /** `ondone` is called once, with no name if it is unchanged or the user gave up. */
  let { name, ondone }: { name: string; ondone: (name?: string) => void } = $props()

  let done = false

  function finish(typed: string) {
    if (!done) ondone(typed.trim() === name ? undefined : typed.trim())
    done = true
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.key === 'Enter' && !event.isComposing) finish(event.currentTarget.value)
    else if (event.key === 'Escape') finish('')
  }

  function take(field: HTMLInputElement) {
    field.focus()
    field.select()
  }
</script>

<input
  class="text-input"
  aria-label="Name"
  dir="auto"
  value={name}
  {onkeydown}
  onblur={({ currentTarget }) => finish(currentTarget.value)}
  {@attach take}
/>

<style>
  input {
    height: 30px;
  }
</style>
