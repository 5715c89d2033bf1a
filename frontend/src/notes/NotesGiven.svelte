<script lang="ts">
  import type { Note } from '../bridge/types'
  import Disclosure from '../ui/Disclosure.svelte'
  import { countOf } from '../values/quantities'
  import NoteText from './NoteText.svelte'

  let { notes, skills }: { notes: Note[]; skills: string[] } = $props()

  const unconfirmed = $derived(notes.filter((note) => note.unconfirmed).length)
  const label = $derived(
    `Given ${countOf(notes.length + skills.length, 'note')}${unconfirmed > 0 ? `, ${unconfirmed} unconfirmed` : ''}`,
  )
</script>

{#if notes.length + skills.length > 0}
  <Disclosure {label}>
    <ul>
      {#each notes as note, index (index)}<li><NoteText {note} /></li>{/each}
      {#each skills as skill (skill)}<li>The skill card “{skill}”</li>{/each}
    </ul>
  </Disclosure>
{/if}

<style>
  ul {
    margin: 4px 0 8px;
    font-size: 13px;
  }
</style>
