<script lang="ts">
  import { untrack } from 'svelte'
  import type { BoardItem } from '../bridge/types'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'
  import RenameField from '../ui/RenameField.svelte'
  import type { Boards } from './boards.svelte'

  let { item, boards, moves }: { item: BoardItem; boards: Boards; moves: MenuItem[] } = $props()

  let editing = $state(untrack(() => !item.text))

  /** An item that is left empty is taken away. A text that could not be stored stays in its field. */
  async function finish(text = item.text ?? '') {
    if (!text.trim()) await boards.removeItem(item)
    else editing = text !== item.text && !(await boards.changeItem(item.id, { text }))
  }
</script>

<div>
  {#if editing && item.kind === 'heading'}
    <RenameField name={item.text ?? ''} ondone={finish} />
  {:else if editing}
    <textarea
      class="text-input"
      aria-label="Text"
      dir="auto"
      rows="4"
      value={item.text}
      onblur={({ currentTarget }) => finish(currentTarget.value)}
      {@attach (field) => field.focus()}></textarea>
  {:else}
    <svelte:element this={item.kind === 'heading' ? 'h2' : 'p'} dir="auto">{item.text}</svelte:element>
    <Menu
      label="More for {item.text?.slice(0, 40)}"
      items={[
        { name: 'Edit', onselect: () => (editing = true), movesFocus: true },
        ...moves,
        { name: 'Remove from the board', onselect: () => boards.removeItem(item) },
      ]}
    />
  {/if}
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 8px;
    padding-right: 9px;
  }

  h2,
  p {
    flex: 1;
    align-self: center;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }

  h2 {
    font-size: 18px;
    font-weight: 650;
  }
</style>
