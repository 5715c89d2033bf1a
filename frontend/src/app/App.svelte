<script lang="ts">
  import { onMount } from 'svelte'
  import BoardView from '../board/BoardView.svelte'
  import type { Command } from '../bridge/backend'
  import { getBackend } from '../bridge/context'
  import ConnectionDialog from '../connection/ConnectionDialog.svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import ConversationView from '../conversation/ConversationView.svelte'
  import { Runs } from '../conversation/runs'
  import { saveReport } from '../export/saveReport'
  import { savingFor } from '../export/saving.svelte'
  import SavingNotice from '../export/SavingNotice.svelte'
  import SettingsButton from '../settings/SettingsButton.svelte'
  import SettingsDialog from '../settings/SettingsDialog.svelte'
  import { SettingsStore } from '../settings/store.svelte'
  import DownloadBanner from '../setup/DownloadBanner.svelte'
  import { ModelSetup } from '../setup/setup.svelte'
  import ImportDialog from '../spreadsheets/ImportDialog.svelte'
  import StartScreen from '../start/StartScreen.svelte'
  import TableView from '../tables/TableView.svelte'
  import Notice from '../ui/Notice.svelte'
  import DropOverlay from '../workspace/DropOverlay.svelte'
  import OpeningBanner from '../workspace/OpeningBanner.svelte'
  import Sidebar from '../workspace/Sidebar.svelte'
  import { Workspace } from '../workspace/workspace.svelte'

  const backend = getBackend()
  const settings = new SettingsStore(backend)
  const setup = new ModelSetup(backend, settings)
  const runs = new Runs(backend)
  const workspace = new Workspace(backend, runs)
  const saving = savingFor(backend)

  let sidebar = $state<Sidebar>()
  // Counted, because a drag enters the next element before it leaves the last.
  let dragDepth = $state(0)
  let lost = $state('')

  async function report(conversation: Conversation) {
    await conversation.load()
    if (conversation.turns.length > 0) await saveReport(saving, conversation.title, workspace.current?.database.name ?? '', conversation.turns)
  }

  function obey(command: Command) {
    const open = workspace.current
    const commands: Record<Command, () => unknown> = {
      open: () => workspace.pickFile(),
      connect: () => workspace.connect(),
      settings: () => settings.show(),
      new: () => open?.startConversation(),
      report: () => open && report(open.conversation),
      close: () => open && workspace.close(open),
      board: () => open && (open.view = 'board'),
      search: () => sidebar?.search(),
    }
    commands[command]()
  }

  // A local server may have been started since the settings were read, and a spreadsheet saved.
  function catchUp() {
    void workspace.reread()
    if (settings.needsModel && !settings.open) void settings.load()
  }

  onMount(() => {
    backend.onRunEvent((event) => {
      runs.deliver(event)
      if (event.type === 'end') catchUp()
    })
    backend.onLost((problem) => {
      runs.failAll(problem)
      lost = problem.message
    })
    backend.onFiles((paths) => void workspace.openFiles(paths))
    backend.onCommand(obey)
    void workspace.resume()
    void settings.load()
  })
</script>

<svelte:window
  onfocus={catchUp}
  ondragenter={() => dragDepth++}
  ondragleave={() => (dragDepth = Math.max(0, dragDepth - 1))}
  ondrop={() => (dragDepth = 0)}
  onpointerdown={() => (dragDepth = 0)}
/>

{#snippet settingsButton()}
  <SettingsButton settings={settings.current} onclick={() => settings.show()} />
{/snippet}

{#if workspace.current}
  {const open = $derived(workspace.current)}
  <div class="workspace">
    <Sidebar bind:this={sidebar} {workspace} {open} footer={settingsButton} onreport={report} />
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
  {#if dragDepth > 0}<DropOverlay />{/if}
{:else}
  <StartScreen {workspace} dragging={dragDepth > 0} footer={settingsButton} />
{/if}

{#if workspace.importing}<ImportDialog importing={workspace.importing} onclose={() => (workspace.importing = undefined)} />{/if}
{#if workspace.connecting}<ConnectionDialog bind:form={workspace.connecting} onclose={() => (workspace.connecting = undefined)} />{/if}
<SettingsDialog store={settings} />
<SavingNotice {saving} />
{#if lost}<div class="lost"><Notice tone="bad" message={lost} /></div>{/if}

<style>
  .workspace {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(250px, 20vw, 310px) minmax(0, 1fr);
    height: 100%;
  }

  .lost {
    position: fixed;
    z-index: 30;
    inset: 12px 20% auto;
  }

  main {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
</style>
