<script lang="ts">
  import type { Offer } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { Task } from '../ui/task.svelte'
  import { countOf, listOf } from '../values/quantities'
  import type { OpenDatabase } from './openDatabase.svelte'

  let { open, offer }: { open: OpenDatabase; offer: Offer } = $props()

  const task = new Task()
  const things = $derived(
    [
      offer.defined && 'definitions',
      offer.notes > 0 && countOf(offer.notes, 'note'),
      offer.cards > 0 && countOf(offer.cards, 'skill card'),
      offer.hidden > 0 && countOf(offer.hidden, 'hidden column'),
      offer.private && 'limit on what the model sees',
      offer.tiles > 0 && countOf(offer.tiles, 'pinned answer'),
      offer.conversations > 0 && countOf(offer.conversations, 'conversation'),
    ].filter((thing) => thing !== false),
  )
  // The privacy banner asks about an earlier file's choices, so they alone need no offer.
  const hasMoreThanPrivacy = $derived(
    offer.defined || offer.notes + offer.cards + offer.tiles + offer.conversations > 0,
  )
</script>

{#if hasMoreThanPrivacy}
  <Notice
    tone="calm"
    title="This file has the same tables as “{offer.name}”"
    message="Use that file’s {listOf(things)} here too?"
  >
    <Button size="small" variant="primary" disabled={task.busy} onclick={() => task.run(() => open.answerOffer(true))}>
      Use them here
    </Button>
    <Button size="small" variant="quiet" disabled={task.busy} onclick={() => task.run(() => open.answerOffer(false))}>
      No, start afresh
    </Button>
  </Notice>
  {#if task.failure}<Notice tone="bad" message={task.failure} />{/if}
{/if}
