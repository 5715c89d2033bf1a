<script lang="ts">
  import BookCheck from '@lucide/svelte/icons/book-check'
  import LayoutDashboard from '@lucide/svelte/icons/layout-dashboard'
  import NotebookPen from '@lucide/svelte/icons/notebook-pen'
  import Shield from '@lucide/svelte/icons/shield'
  import type { Snippet } from 'svelte'
  import type { Note } from '../bridge/types'
  import type { Conversation } from '../conversation/conversation.svelte'
  import ConversationList from '../conversation/ConversationList.svelte'
  import CopyProgress from '../copies/CopyProgress.svelte'
  import TableList from '../tables/TableList.svelte'
  import Modal from '../ui/Modal.svelte'
  import DatabaseMenu from './DatabaseMenu.svelte'
  import type { OpenDatabase } from './openDatabase.svelte'
  import type { Workspace } from './workspace.svelte'

  interface Props {
    workspace: Workspace
    open: OpenDatabase
    footer: Snippet
    onreport: (conversation: Conversation) => void
  }

  let { workspace, open, footer, onreport }: Props = $props()

  export const search = () => conversations?.search()

  let conversations = $state<ConversationList>()
  let notesOpen = $state(false)

  /** Has the model turn a term into a definition. One that privacy holds back must not be sent, so it gets a form. */
  function upgrade({ subject, text }: Note, isHeldBack: boolean) {
    notesOpen = false
    if (isHeldBack) open.definitions.editing = { kind: 'metric', metric: { name: subject, about: text } }
    else {
      open.startConversation()
      open.conversation.ask(`Remember what “${subject}” means: ${text}`)
    }
  }
</script>

<aside aria-label="Database">
  <header><DatabaseMenu {workspace} {open} /></header>
  <div class="tools">
    <button aria-current={open.view === 'board'} onclick={() => (open.view = 'board')}>
      <LayoutDashboard size={16} />Board
    </button>
    <button aria-current={open.view === 'definitions'} onclick={open.definitions.show}>
      <BookCheck size={16} />Definitions
    </button>
    <button aria-haspopup="dialog" onclick={() => (notesOpen = true)}><NotebookPen size={16} />Notes</button>
    <button aria-haspopup="dialog" onclick={() => open.privacy.edit()}><Shield size={16} />Privacy</button>
  </div>

  {#key open}<ConversationList bind:this={conversations} {open} {onreport} />{/key}

  <div class="side-heading">
    <h2>Tables</h2>
    <span aria-hidden="true">Rows</span>
  </div>
  {#key open.rowCounts}
    <TableList
      tables={open.database.tables}
      rowCounts={open.rowCounts}
      browsed={open.browsed}
      onbrowse={(table) => (open.view = table)}
    />
  {/key}

  {#key open}<CopyProgress database={open.database.id} />{/key}
  <footer>{@render footer()}</footer>
</aside>

<Modal title="Notes on {open.database.name}" bind:open={notesOpen}>
  {#await import('../notes/NotesEditor.svelte') then { default: NotesEditor }}
    <NotesEditor database={open.database} bind:drafts={open.noteDrafts} onupgrade={upgrade} />
  {/await}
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
    grid-template-columns: repeat(4, auto);
    gap: 2px;
    padding: 6px 12px 0 10px;
  }

  button {
    display: grid;
    justify-items: center;
    gap: 2px;
    padding: 7px 0 4px;
    border-radius: var(--radius);
    color: var(--text-soft);
    font-size: 12px;
    font-weight: 500;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current='true'] {
    background: var(--accent-wash);
    color: var(--accent-text);
  }

  span {
    padding-right: 10px;
  }

  footer {
    padding: 8px 10px;
    border-top: 1px solid var(--line);
  }
</style>
