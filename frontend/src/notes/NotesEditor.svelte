<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Database, Note, Notes } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Verbatim from '../ui/Verbatim.svelte'
  import { Task } from '../ui/task.svelte'
  import { kinds } from './kinds'
  import NoteForm from './NoteForm.svelte'
  import NoteText from './NoteText.svelte'

  let { database }: { database: Database } = $props()

  const backend = getBackend()
  const task = new Task()
  let notes = $state.raw<Notes>()
  let editing = $state.raw<Note>()
  let deleted = $state.raw<Note>()

  const update = (change: () => Promise<Notes>) => task.run(async () => (notes = await change()))

  async function save(note: Note) {
    if (await update(() => backend.saveNote(database.id, note))) editing = deleted = undefined
  }

  async function remove(note: Note) {
    if (await update(() => backend.deleteNote(database.id, note.id))) deleted = { ...note, id: '' }
  }

  onMount(() => void update(() => backend.notes(database.id)))
</script>

{#snippet form(note: Note)}
  {#key note}<NoteForm {note} tables={database.tables} onsave={save} oncancel={() => (editing = undefined)} />{/key}
{/snippet}

<div class="dialog-body">
  <p class="aside">The model reads these before it answers.</p>
  {#if notes?.notice}<Notice tone="caution" message={notes.notice} />{/if}
  {#each notes?.file ? kinds : [] as { kind, heading, hint, add } (kind)}
    <section aria-label={heading}>
      <header>
        <h3>{heading}</h3>
        {#if add}
          <Button
            size="small"
            variant="quiet"
            onclick={() => (editing = { id: '', kind, subject: '', text: '', unconfirmed: false })}
          >
            <Plus size={14} />{add}
          </Button>
        {/if}
      </header>
      {#if editing?.kind === kind && !editing.id}{@render form(editing)}{/if}
      <ul class="plain-list">
        {#each notes?.entries.filter((note) => note.kind === kind) ?? [] as note, index (index)}
          <li>
            {#if editing?.id === note.id}
              {@render form(editing)}
            {:else}
              <NoteText {note} />
              {#if note.unconfirmed}<Button size="small" onclick={() => save(note)}>Accept</Button>{/if}
              <Button size="icon" variant="quiet" aria-label="Edit" title="Edit" onclick={() => (editing = note)}>
                <Pencil size={14} />
              </Button>
              <Button size="icon" variant="quiet" aria-label="Delete" title="Delete" onclick={() => remove(note)}>
                <Trash size={14} />
              </Button>
            {/if}
          </li>
        {:else}
          <li class="aside">{hint}</li>
        {/each}
      </ul>
    </section>
  {/each}
  {#if notes}
    <section aria-label="Skill cards">
      <header><h3>Skill cards</h3></header>
      {#each notes.cards as { name, text } (name)}
        <Disclosure label={name}><Verbatim {text} /></Disclosure>
      {/each}
      <p class="aside">A card is a Markdown file on one subject, in {notes.card_folder}</p>
    </section>
  {/if}
</div>

<footer class="dialog-footer">
  {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
  {#if deleted}
    {const note = $derived(deleted)}
    <Notice tone="calm" message="The note was deleted.">
      <Button size="small" onclick={() => save(note)}>Undo</Button>
    </Notice>
  {/if}
  {#if notes?.file}<p class="aside">Kept in {notes.file}</p>{/if}
</footer>

<style>
  header,
  li {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 2px;
    min-height: 30px;
  }

  h3 {
    font-size: 13px;
    font-weight: 600;
  }

  li {
    padding-block: 4px;
    border-top: 1px solid var(--line);
  }
</style>
