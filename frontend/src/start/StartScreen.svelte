<script lang="ts">
  import Database from '@lucide/svelte/icons/database'
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import Lock from '@lucide/svelte/icons/lock'
  import Server from '@lucide/svelte/icons/server'
  import Store from '@lucide/svelte/icons/store'
  import type { Snippet } from 'svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import ActivityBar from '../workspace/ActivityBar.svelte'
  import type { Workspace } from '../workspace/workspace.svelte'
  import RecentFiles from './RecentFiles.svelte'

  let { workspace, dragging, footer }: { workspace: Workspace; dragging: boolean; footer: Snippet } = $props()
</script>

<div class="screen">
  <main>
    <header>
      <h1>Ask your data anything</h1>
      <p>Ask in plain words. Get an answer, a table and a chart.</p>
    </header>

    <section class={['drop-area', { dragging }]} aria-label="Open a database">
      <span class="tile"><Database size={30} strokeWidth={1.75} /></span>
      <h2 aria-live="polite">{dragging ? 'Let go to open it' : 'Drop a database or spreadsheet here'}</h2>
      <p>Excel, CSV, JSON, SQLite, DuckDB or Parquet</p>
      <div class="buttons">
        <Button variant="primary" size="large" onclick={() => workspace.pickFile()}>
          <FolderOpen size={17} />Open a file
        </Button>
        <Button size="large" onclick={() => workspace.connect()}><Server size={17} />Connect to a server</Button>
        <Button size="large" onclick={() => workspace.openSample('shop')}><Store size={17} />Try a sample</Button>
      </div>
    </section>

    {#if workspace.opening.doing}
      <ActivityBar activity={workspace.opening} />
    {:else if workspace.failure}
      <Notice tone="bad" {...workspace.failure}>
        <Button size="small" onclick={() => workspace.pickFile()}>Choose another file</Button>
      </Notice>
    {:else}
      <p class="promise"><Lock size={14} />Your data is only read. Nothing in it is ever changed.</p>
    {/if}
    {#if workspace.recent.notice}<Notice tone="caution" message={workspace.recent.notice} />{/if}
    {#if workspace.recent.files.length > 0}<RecentFiles {workspace} />{/if}
  </main>
  <footer>{@render footer()}</footer>
</div>

<style>
  .screen {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow-y: auto;
    background: var(--panel);
  }

  main {
    display: grid;
    gap: 20px;
    width: min(660px, 100% - 2 * var(--gutter));
    margin: auto;
    padding-top: 32px;
    text-align: center;
  }

  header {
    margin-bottom: 8px;
  }

  h1 {
    font-size: 34px;
    font-weight: 650;
    letter-spacing: -0.025em;
  }

  header p {
    color: var(--text-soft);
    font-size: 16px;
  }

  .drop-area {
    display: grid;
    justify-items: center;
    padding: clamp(24px, 4.5vh, 72px) 20px;
    border: 2px dashed var(--line-strong);
    border-radius: 22px;
    background: var(--raised);
  }

  .dragging {
    border-color: var(--accent-text);
    background: var(--accent-wash);
  }

  .tile {
    display: grid;
    place-items: center;
    width: 64px;
    height: 64px;
    border-radius: 18px;
    background: var(--accent-wash);
    color: var(--accent-text);
  }

  .dragging .tile {
    background: var(--accent);
    color: var(--on-accent);
  }

  h2 {
    margin-top: 16px;
    font-size: 19px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  .drop-area p,
  .promise {
    color: var(--text-quiet);
  }

  .buttons {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 10px;
    margin-top: 24px;
  }

  .promise {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 7px;
  }

  footer {
    width: 250px;
    padding: 8px 10px;
  }
</style>
