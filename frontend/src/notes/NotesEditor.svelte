<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import { onMount } from 'svelte'
  import { getBackend } from '../bridge/context'
  import type { Database, Note, Notes } from '../bridge/types'
  import { getDefinitions } from '../definitions/context'
  import Button from '../ui/Button.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Verbatim from '../ui/Verbatim.svelte'
  import { Task } from '../ui/task.svelte'
  import { noteOf, type Draft } from './drafts'
  import HeldBack from './HeldBack.svelte'
  import { kinds } from './kinds'
  import NoteForm from './NoteForm.svelte'
  import NoteText from './NoteText.svelte'

  interface Props {
    database: Database
    /** Each draft has a form of its own, and lasts until it is saved or cancelled. */
    drafts: Draft[]
    /** Turns a term into a definition. */
    onupgrade: (term: Note, isHeldBack: boolean) => void
  }

  let { database, drafts = $bindable(), onupgrade }: Props = $props()

  const backend = getBackend()
  const definitions = getDefinitions()
  const task = new Task()
  let notes = $state.raw<Notes>()
  /** The note that the last change did away with, which Undo adds again. */
  let lost = $state.raw<{ note: Note; message: string }>()

  const holdsBack = $derived(Object.keys({ ...notes?.held_back.entries, ...notes?.held_back.cards }).length > 0)

  const update = (change: () => Promise<Notes>) => task.run(async () => (notes = await change()))

  const draftOf = (note: Pick<Note, 'kind' | 'id'>) =>
    drafts.find(({ kind, id }) => kind === note.kind && id === note.id)

  function edit(note: Note) {
    if (!draftOf(note)) drafts = [...drafts, { ...note, table: database.tables[0]?.name ?? '', column: '' }]
  }

  function drop(draft: Draft) {
    drafts = drafts.filter((other) => other !== draft)
  }

  async function save(note: Note): Promise<boolean> {
    const saved = await update(() => backend.saveNote(database.id, note))
    if (saved) lost = undefined
    return saved
  }

  async function saveDraft(draft: Draft) {
    if (!(await save(noteOf(draft)))) return
    drop(draft)
    const note = notes?.replaced
    if (note) lost = { note, message: `This took the place of “${note.subject && `${note.subject}: `}${note.text}”.` }
  }

  async function remove(note: Note) {
    if (await update(() => backend.deleteNote(database.id, note.id))) lost = { note, message: 'The note was deleted.' }
  }

  onMount(() => void update(() => backend.notes(database.id)))
</script>

{#snippet form(draft: Draft)}
  <NoteForm
    bind:draft={() => draft, () => undefined}
    tables={database.tables}
    onsave={() => saveDraft(draft)}
    oncancel={() => drop(draft)}
  />
{/snippet}

<div class="dialog-body">
  <p class="aside">
    The model reads these before it answers{holdsBack ? ', apart from those that are held back' : ''}.
  </p>
  {#if notes?.notice}<Notice tone="caution" message={notes.notice} />{/if}
  {#each notes?.file ? kinds : [] as { kind, heading, hint, add } (kind)}
    {const added = $derived(draftOf({ kind, id: '' }))}
    <section aria-label={heading}>
      <header>
        <h3>{heading}</h3>
        {#if add}
          <Button
            size="small"
            variant="quiet"
            onclick={() => edit({ id: '', kind, subject: '', text: '', unconfirmed: false })}
          >
            <Plus size={14} />{add}
          </Button>
        {/if}
      </header>
      {#if added}{@render form(added)}{/if}
      <ul class="plain-list">
        {#each notes?.entries.filter((note) => note.kind === kind) ?? [] as note, index (index)}
          {const edited = $derived(draftOf(note))}
          <li>
            {#if edited}
              {@render form(edited)}
            {:else}
              <NoteText {note} heldBack={notes?.held_back.entries?.[note.id]} />
              {#if note.unconfirmed}<Button size="small" onclick={() => save(note)}>Accept</Button>{/if}
              {#if kind === 'term' && !note.unconfirmed && !definitions.metric(note.subject)}
                <Button
                  size="small"
                  title="The model may overlook a term, but every answer follows a definition."
                  onclick={() => onupgrade(note, !!notes?.held_back.entries?.[note.id])}
                >
                  Make it a definition
                </Button>
              {/if}
              <Button size="icon" variant="quiet" aria-label="Edit" title="Edit" onclick={() => edit(note)}>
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
        <HeldBack reason={notes.held_back.cards?.[name]} />
      {/each}
      <p class="aside">A card is a Markdown file on one subject, in {notes.card_folder}</p>
    </section>
  {/if}
</div>

<footer class="dialog-footer">
  {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
  {#if lost}
    {const { note, message } = $derived(lost)}
    <Notice tone="calm" {message}>
      <Button size="small" onclick={() => save({ ...note, id: '' })}>Undo</Button>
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
