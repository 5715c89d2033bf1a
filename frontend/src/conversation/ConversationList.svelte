<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import Search from '@lucide/svelte/icons/search'
  import { tick } from 'svelte'
  import { getBackend } from '../bridge/context'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'
  import type { Conversation } from './conversation.svelte'
  import ConversationItem from './ConversationItem.svelte'

  let { open, onreport }: { open: OpenDatabase; onreport: (conversation: Conversation) => void } = $props()

  const MOST_LISTED = 200

  const backend = getBackend()
  let field = $state<HTMLInputElement>()
  let searching = $state(false)
  let words = $state('')
  let found = $state.raw<Record<string, boolean>>()
  let doomed = $state.raw<Conversation>()
  const listed = $derived(open.conversations.filter(({ id }) => !found || found[id]))

  export async function search() {
    searching = true
    await tick()
    field?.focus()
  }

  async function find() {
    const asked = words
    const matches = asked.trim() ? await backend.conversations(open.database.id, asked) : undefined
    if (asked === words) found = matches && Object.fromEntries(matches.map(({ id }) => [id, true]))
  }

  function confirmDelete() {
    if (doomed) void open.delete(doomed)
    doomed = undefined
  }
</script>

<svelte:window onfocus={() => open.listConversations()} />

<div class="side-heading">
  <h2>Conversations</h2>
  <Button variant="quiet" size="icon" aria-label="Search conversations" title="Search" onclick={search}>
    <Search size={14} />
  </Button>
  <Button
    variant="quiet"
    size="icon"
    aria-label="New conversation"
    title="New conversation"
    onclick={() => open.startConversation()}
  >
    <Plus size={16} />
  </Button>
</div>
{#if searching}
  <input
    class="text-input"
    type="search"
    aria-label="Words to find"
    placeholder="Search questions and answers"
    bind:this={field}
    bind:value={words}
    oninput={() => open.listing.run(find)}
    onblur={() => (searching = words !== '')}
  />
{/if}
<nav aria-label="Conversations">
  {#if open.listing.failure}<p class="aside" role="alert">{open.listing.failure}</p>{/if}
  {#each listed.slice(0, MOST_LISTED) as conversation (conversation)}
    <ConversationItem
      {conversation}
      {open}
      onreport={() => onreport(conversation)}
      ondelete={() => (doomed = conversation)}
    />
  {:else}
    <p class="aside" role="status">No conversation has those words.</p>
  {/each}
  {#if listed.length > MOST_LISTED}<p class="aside">Search to find older ones.</p>{/if}
</nav>

<Modal title="Delete this conversation?" bind:open={() => doomed !== undefined, () => (doomed = undefined)}>
  <p class="dialog-body">
    “{doomed?.title}” and its answers will be gone for good. Your database and your board stay as they are.
  </p>
  <footer class="dialog-footer">
    <div>
      <Button variant="quiet" onclick={() => (doomed = undefined)}>Keep it</Button>
      <Button variant="primary" onclick={confirmDelete}>Delete</Button>
    </div>
  </footer>
</Modal>

<style>
  input {
    flex: none;
    width: auto;
    height: 30px;
    margin: 0 12px 6px;
    font-size: 13px;
  }

  nav {
    flex: none;
    max-height: 26vh;
    padding-left: 10px;
    overflow-y: scroll;
  }

  nav p {
    padding: 4px 10px;
  }

  footer div {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
</style>
