<script lang="ts">
  import { untrack } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Database, Joined } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import type { Workspace } from './workspace.svelte'

  let { workspace, database }: { workspace: Workspace; database: Database } = $props()

  const backend = getBackend()
  const picking = new Task()
  let ticked = $state(untrack(() => database.joined.map(({ path }) => path)))
  let picked = $state.raw<Joined[]>([])

  const offered = $derived.by(() => {
    const known = [...workspace.databases.map((open) => open.database), ...workspace.recent.files.filter(isThere)]
    const all = [...database.joined, ...picked, ...known.map(({ path, name }) => ({ path, name: aloneOf(name) }))]
    return all.filter(({ path }, at) => path !== database.path && all.findIndex((one) => one.path === path) === at)
  })

  function isThere({ missing }: { missing: boolean }) {
    return !missing
  }

  /** Only the source itself is joined, and not what has been joined to it. */
  function aloneOf(name: string) {
    return name.replace(/ \+ \d+ \w+$/, '')
  }

  async function pick() {
    for (const given of await backend.pickFiles()) {
      const path = await backend.locate(given)
      picked = [...picked, { path, name: path.split(/[\\/]/).at(-1) ?? path }]
      ticked = [...ticked, path]
    }
  }

  const close = () => (workspace.joining = undefined)
</script>

<Modal title="Join other sources to {aloneOf(database.name)}" bind:open={() => true, close}>
  <div class="dialog-body">
    <p>A question can then use their tables together. Every source is still only read.</p>
    <fieldset aria-label="Sources to join">
      {#each offered as { path, name } (path)}
        <label>
          <input type="checkbox" value={path} bind:group={ticked} />
          <span class="lines">
            <span class="one-line">{name}</span>
            <span class="aside one-line">{path}</span>
          </span>
        </label>
      {/each}
    </fieldset>
    <div><Button onclick={() => picking.run(pick)}>Choose a file</Button></div>
    <p class="aside">
      To join a server, connect to it once, and it is listed here. Joining can change how figures are worked out, so
      look over any tiles and definitions that you made before.
    </p>
  </div>
  <footer class="dialog-footer">
    {#if picking.failure}<Notice tone="bad" message={picking.failure} />{/if}
    <div class="dialog-actions">
      <Button variant="quiet" onclick={close}>Cancel</Button>
      <Button variant="primary" onclick={() => workspace.join(database, $state.snapshot(ticked))}>Save</Button>
    </div>
  </footer>
</Modal>

<style>
  fieldset {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 10px;
  }

  input {
    flex: none;
  }

  .lines {
    display: grid;
    min-width: 0;
  }
</style>
