<script lang="ts">
  import PanelLeft from '@lucide/svelte/icons/panel-left'
  import { untrack, type Snippet } from 'svelte'
  import type { Conversation } from '../conversation/conversation.svelte'
  import ConversationView from '../conversation/ConversationView.svelte'
  import { provideDefinitions } from '../definitions/context'
  import PrivacyBanner from '../privacy/PrivacyBanner.svelte'
  import type { SettingsStore } from '../settings/store.svelte'
  import DownloadBanner from '../setup/DownloadBanner.svelte'
  import type { ModelSetup } from '../setup/setup.svelte'
  import Button from '../ui/Button.svelte'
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

  provideDefinitions(() => workspace.current?.definitions)
  const lookAtDefinitions = () => void workspace.current?.definitions.look()

  // Which definitions there are, and which are broken or held back, changes with the tables and with privacy.
  $effect(() => {
    const open = workspace.current
    void [open?.database, open?.offer, open?.privacy.review]
    untrack(lookAtDefinitions)
  })

  // On a narrow screen, the sidebar gives way to whatever was chosen in it.
  $effect(() => {
    const open = workspace.current
    void [open?.view, workspace.opening.doing]
    if (open) open.sidebarShown = false
  })
</script>

<!-- The file of definitions may have been edited in another program. -->
<svelte:window onfocus={lookAtDefinitions} />

{#if workspace.current}
  {const open = $derived(workspace.current)}
  <div class={['workspace', { 'sidebar-shown': open.sidebarShown }]}>
    <header>
      <Button
        variant="quiet"
        aria-expanded={open.sidebarShown}
        onclick={() => (open.sidebarShown = !open.sidebarShown)}
      >
        <PanelLeft size={17} />Menu
      </Button>
      <span class="aside one-line">{open.database.name}</span>
    </header>
    <div class="side"><Sidebar bind:this={sidebar} {workspace} {open} {footer} {onreport} /></div>
    <main>
      <OpeningBanner {workspace} {open} />
      <PrivacyBanner {open} settings={settings.current} />
      <DownloadBanner {setup} />
      {#if open.view === 'conversation'}
        {#key open.conversation}<ConversationView conversation={open.conversation} {open} {setup} />{/key}
      {:else if open.view === 'board'}
        {#await import('../board/BoardView.svelte') then { default: BoardView }}
          {#key open}<BoardView boards={open.boards} fields={open.visibleFields} />{/key}
        {/await}
      {:else if open.view === 'definitions'}
        {#await import('../definitions/DefinitionsView.svelte') then { default: DefinitionsView }}
          {#key open}<DefinitionsView review={open.review} />{/key}
        {/await}
      {:else}
        {const table = $derived(open.view)}
        {#await import('../tables/TableView.svelte') then { default: TableView }}
          {#key table}<TableView database={open.database.id} {table} />{/key}
        {/await}
      {/if}
    </main>
  </div>
  {#if open.definitions.editing}
    {#await import('../definitions/forms/DefinitionDialog.svelte') then { default: DefinitionDialog }}
      {#key open}<DefinitionDialog tables={open.database.tables} />{/key}
    {/await}
  {/if}
  {#if dragging}<DropOverlay />{/if}
{/if}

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

  .side {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  }

  header {
    display: none;
  }

  /* The sidebar and the view take turns in one place, under a bar that switches between them. */
  @media (max-width: 720px) {
    .workspace {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }

    header {
      display: flex;
      align-items: center;
      gap: 4px;
      padding: 4px 12px 4px 4px;
      border-bottom: 1px solid var(--line);
    }

    .side,
    main {
      grid-area: 2 / 1;
    }

    .sidebar-shown main,
    .workspace:not(.sidebar-shown) .side {
      visibility: hidden;
    }
  }
</style>
