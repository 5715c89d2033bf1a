<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import Button from '../ui/Button.svelte'
  import type { Workspace } from '../workspace/workspace.svelte'

  let { workspace }: { workspace: Workspace } = $props()
</script>

<section aria-labelledby="recent-files">
  <h2 id="recent-files" class="aside">Recent files</h2>
  <ul class="plain-list">
    {#each workspace.recent.files as { path, name, missing } (path)}
      <li>
        <button onclick={() => (missing ? workspace.pickFile() : workspace.reopen(path, name))}>
          <strong class="one-line">{name}</strong>
          <span class="aside one-line" title={path}>
            {missing ? 'Moved or deleted. Find it, and its conversations come back.' : path}
          </span>
        </button>
        <Button
          size="icon"
          variant="quiet"
          aria-label="Remove {name} from this list"
          onclick={() => workspace.unlist(path)}
        >
          <X size={14} />
        </Button>
      </li>
    {/each}
  </ul>
</section>

<style>
  h2 {
    margin: 0 12px 2px;
    font-weight: 600;
    text-align: start;
  }

  li,
  button {
    display: flex;
    align-items: center;
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  button {
    flex: 1;
    gap: 12px;
    min-width: 0;
    padding: 5px 12px;
  }

  strong {
    flex: none;
    max-width: 50%;
    font-weight: 500;
  }
</style>
