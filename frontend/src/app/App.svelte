<script lang="ts">
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import ConversationView from '../conversation/ConversationView.svelte'
  import { Runs } from '../conversation/runs'
  import SettingsButton from '../settings/SettingsButton.svelte'
  import SettingsDialog from '../settings/SettingsDialog.svelte'
  import { SettingsStore } from '../settings/store.svelte'
  import StartScreen from '../start/StartScreen.svelte'
  import Notice from '../ui/Notice.svelte'
  import DropOverlay from '../workspace/DropOverlay.svelte'
  import OpeningBanner from '../workspace/OpeningBanner.svelte'
  import Sidebar from '../workspace/Sidebar.svelte'
  import { Workspace } from '../workspace/workspace.svelte'

  const backend = getBackend()
  const settings = new SettingsStore(backend)
  const runs = new Runs(backend)
  const workspace = new Workspace(backend, runs)

  // Counted, because a drag enters the next element before it leaves the last.
  let dragDepth = $state(0)
  let lost = $state('')

  onMount(() => {
    backend.onRunEvent((event) => {
      runs.deliver(event)
      // A local server may have been started since the settings were read.
      if (event.type === 'end' && settings.needsModel) void settings.load()
    })
    backend.onLost((problem) => {
      runs.failAll(problem)
      lost = problem.message
    })
    backend.onFiles((paths) => void workspace.openFiles(paths))
    void workspace.openLaunchFile()
    void settings.load()
  })
</script>

<svelte:window
  ondragenter={() => dragDepth++}
  ondragleave={() => (dragDepth = Math.max(0, dragDepth - 1))}
  ondrop={() => (dragDepth = 0)}
  onpointerdown={() => (dragDepth = 0)}
/>

{#snippet settingsButton()}
  <SettingsButton settings={settings.current} onclick={() => settings.show()} />
{/snippet}

{#if workspace.current}
  {const { database, conversation } = $derived(workspace.current)}
  <div class="workspace">
    <Sidebar {workspace} open={workspace.current} footer={settingsButton} />
    <main>
      <OpeningBanner {workspace} />
      {#key conversation}
        <ConversationView {conversation} {database} needsModel={settings.needsModel} onsettings={() => settings.show()} />
      {/key}
    </main>
  </div>
  {#if dragDepth > 0}<DropOverlay />{/if}
{:else}
  <StartScreen {workspace} dragging={dragDepth > 0} footer={settingsButton} />
{/if}

<SettingsDialog store={settings} />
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
  }
</style>
