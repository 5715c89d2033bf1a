<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square'
  import Spinner from '../ui/Spinner.svelte'
  import type { Conversation } from './conversation.svelte'

  interface Props {
    conversations: Conversation[]
    current: Conversation
    onselect: (conversation: Conversation) => void
  }

  let { conversations, current, onselect }: Props = $props()
</script>

<nav aria-label="Conversations">
  {#each conversations as conversation (conversation)}
    <button aria-current={conversation === current} title={conversation.title} onclick={() => onselect(conversation)}>
      {#if conversation.running}
        <Spinner label="Working on" />
      {:else}
        <MessageSquare size={15} />
      {/if}
      <span class="one-line">{conversation.title}</span>
    </button>
  {/each}
</nav>

<style>
  nav {
    flex: none;
    max-height: 28vh;
    padding-left: 10px;
    overflow-y: scroll;
  }

  button {
    display: flex;
    align-items: center;
    gap: 9px;
    width: 100%;
    height: 32px;
    padding: 0 10px;
    border-radius: 7px;
    outline-offset: -2px;
    color: var(--text-soft);
    font-size: 13px;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current='true'] {
    background: var(--accent-wash);
    color: var(--accent-text);
    font-weight: 500;
  }
</style>
