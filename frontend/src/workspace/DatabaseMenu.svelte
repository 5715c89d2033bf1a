<script lang="ts">
  import Building from '@lucide/svelte/icons/building'
  import Check from '@lucide/svelte/icons/check'
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down'
  import Clock from '@lucide/svelte/icons/clock'
  import Database from '@lucide/svelte/icons/database'
  import FileSpreadsheet from '@lucide/svelte/icons/file-spreadsheet'
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import Landmark from '@lucide/svelte/icons/landmark'
  import Link from '@lucide/svelte/icons/link'
  import Lock from '@lucide/svelte/icons/lock'
  import Scale from '@lucide/svelte/icons/scale'
  import Server from '@lucide/svelte/icons/server'
  import Shuffle from '@lucide/svelte/icons/shuffle'
  import Store from '@lucide/svelte/icons/store'
  import X from '@lucide/svelte/icons/x'
  import { DropdownMenu } from 'bits-ui'
  import type { OpenDatabase } from './openDatabase.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace, open }: { workspace: Workspace; open: OpenDatabase } = $props()

  const closed = $derived(
    workspace.recent.files
      .filter(({ path, missing }) => !missing && !workspace.databases.some(({ database }) => database.path === path))
      .slice(0, 3),
  )

  const samples = [
    { name: 'shop', title: 'shop', Icon: Store },
    { name: 'company', title: 'company', Icon: Building },
    { name: 'finance', title: 'bank', Icon: Landmark },
    { name: 'messy', title: 'with messy data', Icon: Shuffle },
  ] as const
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      <button {...props} class="trigger">
        <span class="tile"><Database size={18} /></span>
        <span class="lines">
          <span class="name one-line">{open.database.name}</span>
          <span class="badge" title="This app can read your data but never change it"><Lock size={10} />Read-only</span>
        </span>
        <ChevronsUpDown size={15} />
      </button>
    {/snippet}
  </DropdownMenu.Trigger>

  <DropdownMenu.Portal>
    <!-- Bits UI undoes its scroll lock with a style attribute, which the content security policy refuses. -->
    <DropdownMenu.Content class="popup" align="start" sideOffset={4} preventScroll={false}>
      {#each workspace.databases as other (other)}
        <DropdownMenu.Item class="popup-item" onSelect={() => (workspace.current = other)}>
          <Database size={16} />
          <span class="lines" title={other.database.path}>
            <span class="one-line">{other.database.name}</span>
            <small class="one-line">{other.database.path}</small>
          </span>
          {#if other === open}<Check size={16} aria-label="in use" />{/if}
        </DropdownMenu.Item>
      {/each}
      {#each closed as { path, name } (path)}
        <DropdownMenu.Item class="popup-item" onSelect={() => workspace.reopen(path, name)}>
          <Clock size={16} /><span class="one-line" title={path}>{name}</span>
        </DropdownMenu.Item>
      {/each}
      <DropdownMenu.Separator class="popup-separator" />
      <DropdownMenu.Item class="popup-item" onSelect={() => workspace.pickFile()}>
        <FolderOpen size={16} />Open another file
      </DropdownMenu.Item>
      <DropdownMenu.Item class="popup-item" onSelect={() => workspace.connect()}>
        <Server size={16} />Connect to a server
      </DropdownMenu.Item>
      {#each samples as { name, title, Icon } (name)}
        <DropdownMenu.Item class="popup-item" onSelect={() => workspace.openSample(name)}>
          <Icon size={16} />Try the sample {title}
        </DropdownMenu.Item>
      {/each}
      <DropdownMenu.Separator class="popup-separator" />
      <DropdownMenu.Item class="popup-item" onSelect={() => (workspace.joining = open.database)}>
        <Link size={16} />Join other sources
      </DropdownMenu.Item>
      {#if open.database.tables.length > 1}
        <DropdownMenu.Item class="popup-item" onSelect={() => open.reconcile()}>
          <Scale size={16} />Reconcile two tables
        </DropdownMenu.Item>
      {/if}
      {#if open.database.sheets.length > 0}
        <DropdownMenu.Item class="popup-item" onSelect={() => workspace.review(open)}>
          <FileSpreadsheet size={16} />See how the files are read
        </DropdownMenu.Item>
      {/if}
      <DropdownMenu.Item class="popup-item" onSelect={() => workspace.close(open)}>
        <X size={16} />Close this database
      </DropdownMenu.Item>
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  .trigger {
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    padding: 8px;
    border-radius: 10px;
    color: var(--text-quiet);
  }

  .trigger:hover,
  .trigger[data-state='open'] {
    background: var(--hover);
  }

  .tile {
    display: grid;
    flex: none;
    place-items: center;
    width: 38px;
    height: 38px;
    border-radius: 10px;
    background: var(--accent);
    color: var(--on-accent);
  }

  .lines {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }

  .name {
    color: var(--text);
    font-weight: 600;
  }

  .badge {
    display: flex;
    align-items: center;
    align-self: start;
    gap: 4px;
    padding: 0 7px;
    border-radius: 9px;
    background: var(--good-wash);
    color: var(--good);
    font-size: 11px;
    font-weight: 500;
    line-height: 18px;
  }

  small {
    color: var(--text-quiet);
    font-size: 12px;
  }
</style>
