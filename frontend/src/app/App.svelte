<script lang="ts">
  import { onMount, untrack } from 'svelte'
  import type { Command } from '../bridge/backend'
  import { getBackend } from '../bridge/context'
  import type { Conversation } from '../conversation/conversation.svelte'
  import { Runs } from '../conversation/runs'
  import { saveReport } from '../export/saveReport'
  import { savingFor } from '../export/saving.svelte'
  import SavingNotice from '../export/SavingNotice.svelte'
  import HelpButton from '../help/HelpButton.svelte'
  import SettingsButton from '../settings/SettingsButton.svelte'
  import { SettingsStore } from '../settings/store.svelte'
  import { ModelSetup } from '../setup/setup.svelte'
  import StartScreen from '../start/StartScreen.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Workspace } from '../workspace/workspace.svelte'
  import Dialogs from './Dialogs.svelte'
  import type Screens from './Screens.svelte'

  const backend = getBackend()
  const settings = new SettingsStore(backend)
  const setup = new ModelSetup(backend, settings)
  const runs = new Runs(backend, settings)
  const workspace = new Workspace(backend, runs)
  const saving = savingFor(backend)

  let screens = $state<Screens>()
  // This is a count and not a flag, because a drag enters the next element before it leaves the last.
  let dragDepth = $state(0)
  let lost = $state('')

  // Most of the page's code is behind the start screen, and loads while the first database is being opened.
  let Later = $state<typeof Screens>()
  $effect(() => {
    if (workspace.current || workspace.opening.doing || workspace.importing)
      void import('./Screens.svelte').then((module) => (Later = module.default))
  })

  async function report(conversation: Conversation) {
    await conversation.load()
    if (conversation.turns.length > 0)
      await saveReport(saving, conversation.title, workspace.current?.database.name ?? '', conversation.turns)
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
      search: () => screens?.search(),
    }
    commands[command]()
  }

  // A local server may have been started since the settings were read, and a spreadsheet may have changed.
  function catchUp() {
    void workspace.reread()
    if (settings.needsModel && !settings.open) void settings.load()
  }

  $effect(() => {
    if (settings.current?.ready) untrack(() => runs.release())
  })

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

{#snippet footer()}
  <div class="footer">
    <SettingsButton settings={settings.current} onclick={() => settings.show()} />
    <HelpButton />
  </div>
{/snippet}

{#if !workspace.current || !Later}<StartScreen {workspace} dragging={dragDepth > 0} {footer} />{/if}
{#if Later}<Later
    bind:this={screens}
    {workspace}
    {settings}
    {setup}
    dragging={dragDepth > 0}
    {footer}
    onreport={report}
  />{/if}
<Dialogs {workspace} {settings} />
<SavingNotice {saving} />
{#if lost}<div class="lost"><Notice tone="bad" message={lost} /></div>{/if}

<style>
  .footer {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
  }

  .lost {
    position: fixed;
    z-index: 30;
    inset: 12px 20% auto;
  }
</style>
