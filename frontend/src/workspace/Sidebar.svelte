<script lang="ts">
  import NotebookPen from '@lucide/svelte/icons/notebook-pen'
  import Plus from '@lucide/svelte/icons/plus'
  import Shield from '@lucide/svelte/icons/shield'
  import type { Snippet } from 'svelte'
  import ConversationList from '../conversation/ConversationList.svelte'
  import NotesEditor from '../notes/NotesEditor.svelte'
  import PrivacyEditor from '../privacy/PrivacyEditor.svelte'
  import TableList from '../tables/TableList.svelte'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import DatabaseMenu from './DatabaseMenu.svelte'
  import type { OpenDatabase } from './openDatabase.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace, open, footer }: { workspace: Workspace; open: OpenDatabase; footer: Snippet } = $props()

  let notesOpen = $state(false)
  let privacyOpen = $state(false)
</script>

<aside aria-label="Database">
  <header><DatabaseMenu {workspace} {open} /></header>
  <div class="tools">
    <Button size="small" aria-haspopup="dialog" onclick={() => (notesOpen = true)}><NotebookPen size={14} />Notes</Button>
    <Button size="small" aria-haspopup="dialog" onclick={() => (privacyOpen = true)}><Shield size={14} />Privacy</Button>
  </div>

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

<Modal title="Notes on {open.database.name}" bind:open={notesOpen}><NotesEditor database={open.database} /></Modal>
<Modal title="Privacy for {open.database.name}" bind:open={privacyOpen}>
  <PrivacyEditor database={open.database} onclose={() => (privacyOpen = false)} />
</Modal>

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

  .tools {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px;
    padding: 8px 18px 0;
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
