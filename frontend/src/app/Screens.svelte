<script lang="ts">
  import type { Snippet } from 'svelte'
  import BoardView from '../board/BoardView.svelte'
  import ConnectionDialog from '../connection/ConnectionDialog.svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import ConversationView from '../conversation/ConversationView.svelte'
  import SettingsDialog from '../settings/SettingsDialog.svelte'
  import type { SettingsStore } from '../settings/store.svelte'
  import DownloadBanner from '../setup/DownloadBanner.svelte'
  import type { ModelSetup } from '../setup/setup.svelte'
  import ImportDialog from '../spreadsheets/ImportDialog.svelte'
  import TableView from '../tables/TableView.svelte'
  import DropOverlay from '../workspace/DropOverlay.svelte'
  import OpeningBanner from '../workspace/OpeningBanner.svelte'
  import Sidebar from '../workspace/Sidebar.svelte'
  import type { Workspace } from '../workspace/workspace.svelte'

  interface Props {
    workspace: Workspace
    settings: SettingsStore
    setup: ModelSetup
    dragging: boolean
    footer: Snippet
    onreport: (conversation: Conversation) => Promise<void>
  }

  let { workspace, settings, setup, dragging, footer, onreport }: Props = $props()
  let sidebar = $state<Sidebar>()

  export function search() {
    void sidebar?.search()
  }
</script>

{#if workspace.current}
  {const open = $derived(workspace.current)}
  <div class="workspace">
    <Sidebar bind:this={sidebar} {workspace} {open} {footer} {onreport} />
    <main>
      <OpeningBanner {workspace} {open} />
      <DownloadBanner {setup} />
      {#if open.view === 'conversation'}
        {#key open.conversation}<ConversationView conversation={open.conversation} {open} {setup} />{/key}
      {:else if open.view === 'board'}
        {#key open}<BoardView board={open.board} />{/key}
      {:else}
        {#key open.view}<TableView database={open.database.id} table={open.view} />{/key}
      {/if}
    </main>
  </div>
  {#if dragging}<DropOverlay />{/if}
{/if}

{#if workspace.importing}<ImportDialog
    importing={workspace.importing}
    onclose={() => (workspace.importing = undefined)}
  />{/if}
{#if workspace.connecting}<ConnectionDialog
    bind:form={workspace.connecting}
    onclose={() => (workspace.connecting = undefined)}
  />{/if}
<SettingsDialog store={settings} />

<style>
  .workspace {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(250px, 20vw, 310px) minmax(0, 1fr);
    height: 100%;
  }

  main {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
</style>
