<script lang="ts">
  import { untrack } from 'svelte'
  import type { Settings } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import { countOf, listOf } from '../values/quantities'
  import type { OpenDatabase } from '../workspace/openDatabase.svelte'
  import { choiceFrom } from './privacy.svelte'
  import PrivacyEditor from './PrivacyEditor.svelte'

  let { open, settings }: { open: OpenDatabase; settings: Settings | undefined } = $props()

  const MOST_NAMED = 6

  const { privacy } = $derived(open)
  const { review, task } = $derived(privacy)

  // A doubt can arise when a file is read again, and end when an offer is taken. An answer tells of any other.
  const warned = $derived(
    open.conversation.turns.findLast(({ answer }) => answer?.warnings.some(({ kind }) => kind === 'privacy_undecided')),
  )
  $effect(() => {
    void [open.database, open.offer, warned]
    void untrack(() => privacy.look())
  })

  /** Until a model is ready, the first question may yet go to a hosted one. */
  const staysHere = $derived.by(() => {
    const address = settings?.providers.find(({ id }) => id === 'local')?.base_url ?? ''
    const isOwnServer =
      settings?.provider === 'local' && /^\w+:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$)/i.test(address)
    return settings === undefined || (settings.ready && (settings.provider === 'builtin' || isOwnServer))
  })

  const personal = $derived([...new Set(review?.personal.map(({ column }) => `“${column}”`))])
  const named = $derived(
    personal.length > MOST_NAMED
      ? [...personal.slice(0, MOST_NAMED - 1), countOf(personal.length - MOST_NAMED + 1, 'other')]
      : personal,
  )
  const offer = $derived(
    `${listOf(named)} may be personal, going by the name. ` +
      'A model on the internet is sent some of the values in every column that is not hidden.',
  )
</script>

{#if review && review.doubts.length > 0}
  <div>
    <Notice tone="caution" title="The model sees only names until you decide" message={review.doubts.join(' ')}>
      <Button size="small" variant="primary" disabled={task.busy} onclick={() => privacy.edit()}>
        Decide what it may see
      </Button>
    </Notice>
  </div>
{:else if review && personal.length > 0 && !staysHere}
  <div>
    <Notice tone="calm" title="Keep personal details from the model?" message={offer}>
      <Button size="small" variant="primary" disabled={task.busy} onclick={() => privacy.edit(review.personal)}>
        Choose what to hide
      </Button>
      <Button size="small" variant="quiet" disabled={task.busy} onclick={() => privacy.save(choiceFrom(review))}>
        No, share them
      </Button>
    </Notice>
  </div>
{/if}
{#if task.failure && !privacy.draft}
  <div>
    <Notice tone="bad" message={task.failure}>
      <Button size="small" onclick={() => privacy.close()}>Dismiss</Button>
    </Notice>
  </div>
{/if}

<Modal title="Privacy for {open.database.name}" bind:open={() => !!privacy.draft, () => privacy.close()}>
  <PrivacyEditor {privacy} />
</Modal>

<style>
  div {
    margin-right: var(--scroll-bar);
    padding: 16px max(32px, (100% - var(--reading-width)) / 2) 8px;
  }
</style>
