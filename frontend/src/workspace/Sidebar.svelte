<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import type { Snippet } from 'svelte'
  import ConversationList from '../conversation/ConversationList.svelte'
  import TableList from '../tables/TableList.svelte'
  import Button from '../ui/Button.svelte'
  import DatabaseMenu from './DatabaseMenu.svelte'
  import type { OpenDatabase } from './openDatabase.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace, open, footer }: { workspace: Workspace; open: OpenDatabase; footer: Snippet } = $props()
</script>

<aside aria-label="Database">
  <header><DatabaseMenu {workspace} {open} /></header>

  <div class="heading">
    <h2>Conversations</h2>
    <Button variant="quiet" size="small" aria-label="New conversation" onclick={() => open.startConversation()}>
      <Plus size={14} />New
    </Button>
  </div>
  <ConversationList
    conversations={open.conversations}
    current={open.conversation}
    onselect={(conversation) => (open.conversation = conversation)}
  />

  <div class="heading">
    <h2>Tables</h2>
    <span aria-hidden="true">Rows</span>
  </div>
  {#key open}
    <TableList tables={open.database.tables} rowCounts={open.rowCounts} />
  {/key}

  <footer>{@render footer()}</footer>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }

  header {
    padding: 10px 10px 0;
  }

  .heading {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    height: 30px;
    margin: 12px 12px 2px 20px;
    color: var(--text-quiet);
    font-size: 12px;
  }

  h2 {
    font-size: inherit;
    font-weight: 600;
  }

  span {
    padding-right: 10px;
  }

  footer {
    padding: 8px 10px;
    border-top: 1px solid var(--line);
  }
</style>
