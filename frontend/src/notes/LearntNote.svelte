<script lang="ts">
  import NotebookPen from '@lucide/svelte/icons/notebook-pen'
  import { getBackend } from '../bridge/context'
  import type { Note } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import NoteText from './NoteText.svelte'

  let { database, note, onjudged }: { database: string; note: Note; onjudged: () => void } = $props()

  const backend = getBackend()
  const judging = new Task()

  async function judge(change: () => Promise<unknown>) {
    if (await judging.run(change)) onjudged()
  }
</script>

<section aria-label="New note">
  <NotebookPen size={15} />
  <span class="aside">New note</span>
  <NoteText {note} />
  <Button size="small" onclick={() => judge(() => backend.saveNote(database, note))}>Accept</Button>
  <Button size="small" variant="quiet" onclick={() => judge(() => backend.deleteNote(database, note.id))}>
    Delete
  </Button>
</section>
{#if judging.failure}<Notice tone="bad" message={judging.failure} />{/if}

<style>
  section {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-bottom: 6px;
    padding: 8px 8px 8px 14px;
    border-radius: 11px;
    background: var(--panel);
    font-size: 13px;
  }

  span {
    flex: none;
  }
</style>
