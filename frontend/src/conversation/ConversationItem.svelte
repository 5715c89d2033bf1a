<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square'
  import Menu from '../ui/Menu.svelte'
  import RenameField from '../ui/RenameField.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'
  import type { Conversation } from './conversation.svelte'

  interface Props {
    conversation: Conversation
    open: OpenDatabase
    onreport: () => void
    ondelete: () => void
  }

  let { conversation, open, onreport, ondelete }: Props = $props()

  let renaming = $state(false)
  const current = $derived(open.view === 'conversation' && conversation === open.conversation)

  function rename(title?: string) {
    renaming = false
    if (title) void open.listing.run(() => conversation.rename(title))
  }
</script>

<div class={{ current }}>
  {#if renaming}
    <RenameField name={conversation.title} ondone={rename} />
  {:else}
    <button aria-current={current} title={conversation.title} onclick={() => open.show(conversation)}>
      {#if conversation.running}<Spinner label="Working on" />{:else}<MessageSquare size={15} />{/if}
      <span class="one-line">{conversation.title}</span>
    </button>
    {#if !conversation.isEmpty}
      <span class="more">
        <Menu
          label="More for {conversation.title}"
          items={[
            { name: 'Rename', onselect: () => (renaming = true), movesFocus: true },
            { name: 'Save as a report', onselect: onreport },
            { name: 'Delete…', onselect: ondelete },
          ]}
        />
      </span>
    {/if}
  {/if}
</div>

<style>
  div {
    display: flex;
    align-items: center;
    height: 32px;
    border-radius: 7px;
    color: var(--text-soft);
    font-size: 13px;
  }

  div:hover {
    background: var(--hover);
  }

  div.current {
    background: var(--accent-wash);
    color: var(--accent-text);
    font-weight: 500;
  }

  button {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 9px;
    min-width: 0;
    height: 100%;
    padding-left: 10px;
    border-radius: 7px;
    outline-offset: -2px;
  }

  .more {
    display: flex;
  }

  div:not(:hover, :focus-within, .current) .more {
    opacity: 0;
  }
</style>
