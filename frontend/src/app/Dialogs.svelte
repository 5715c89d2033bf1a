<script lang="ts">
  import type { SettingsStore } from '../settings/store.svelte'
  import type { Workspace } from '../workspace/workspace.svelte'

  let { workspace, settings }: { workspace: Workspace; settings: SettingsStore } = $props()
</script>

<!-- The code of each dialog loads when it is first opened. It may have been closed again by then. -->
{#if workspace.importing}
  {#await import('../spreadsheets/ImportDialog.svelte') then { default: ImportDialog }}
    {#if workspace.importing}
      <ImportDialog importing={workspace.importing} onclose={() => (workspace.importing = undefined)} />
    {/if}
  {/await}
{/if}
{#if workspace.connecting}
  {#await import('../connection/ConnectionDialog.svelte') then { default: ConnectionDialog }}
    {#if workspace.connecting}
      <ConnectionDialog bind:form={workspace.connecting} onclose={() => (workspace.connecting = undefined)} />
    {/if}
  {/await}
{/if}
{#if workspace.joining}
  {#await import('../workspace/JoinDialog.svelte') then { default: JoinDialog }}
    {#if workspace.joining}<JoinDialog {workspace} database={workspace.joining} />{/if}
  {/await}
{/if}
{#if settings.open}
  {#await import('../settings/SettingsDialog.svelte') then { default: SettingsDialog }}
    <SettingsDialog store={settings} />
  {/await}
{/if}
