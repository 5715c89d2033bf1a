<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles'
  import { untrack } from 'svelte'
  import Sent from '../inspector/Sent.svelte'
  import Button from '../ui/Button.svelte'
  import Disclosure from '../ui/Disclosure.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { getDefinitions } from './context'
  import FindingCard from './FindingCard.svelte'
  import type { Review } from './review.svelte'

  let { review }: { review: Review } = $props()

  const SHOWN_AT_FIRST = 5

  const definitions = getDefinitions()
  const { looking, suggesting } = $derived(review)
  const findings = $derived(review.open(looking))
  const suggested = $derived(review.open(suggesting))
  let showsAll = $state(false)

  // A change of definitions moves the figures on the other cards, and an undone one brings its card back.
  let reviewed = definitions.current
  $effect(() => {
    const { current } = definitions
    untrack(() => {
      if (review.begun ? current !== reviewed : review.isDue) void review.look()
      reviewed = current
    })
  })
</script>

<section aria-label="Get to know this data">
  <header>
    <h2>Get to know this data</h2>
    {#if looking.run}
      <Button size="small" variant="quiet" onclick={() => looking.stop()}><Spinner label="Looking" />Stop</Button>
    {:else}
      <Button size="small" onclick={() => review.look()}>{review.begun ? 'Look again' : 'Look it over'}</Button>
    {/if}
    {#if suggesting.run}
      <Button size="small" variant="quiet" onclick={() => suggesting.stop()}><Spinner />Stop suggesting</Button>
    {:else}
      <Button size="small" onclick={() => review.suggest()}><Sparkles size={14} />Suggest metrics</Button>
    {/if}
  </header>
  {#each [looking.failure, suggesting.failure].filter(Boolean) as message, index (index)}
    <Notice tone="bad" {message} />
  {/each}

  {#if suggesting.finished}
    <p class="aside" role="status">
      {suggested.length > 0
        ? 'These metrics are the model’s guesses. Save those that you agree with.'
        : 'The model has no further metrics to suggest.'}
    </p>
  {/if}
  {#each suggested as finding (finding.id)}<FindingCard {finding} onaside={() => review.putAside(finding)} />{/each}
  {#if review.sent.length > 0}<Disclosure label="What was sent"><Sent calls={review.sent} /></Disclosure>{/if}

  {#each showsAll ? findings : findings.slice(0, SHOWN_AT_FIRST) as finding (finding.id)}
    <FindingCard {finding} onaside={() => review.putAside(finding)} />
  {:else}
    <p class="aside" role="status">
      {looking.finished
        ? 'Nothing more was found.'
        : 'This looks for test rows, amounts in cents, duplicates and the like. It does not use the model.'}
    </p>
  {/each}
  {#if !showsAll && findings.length > SHOWN_AT_FIRST}
    <div>
      <Button size="small" variant="quiet" onclick={() => (showsAll = true)}>
        Show {findings.length - SHOWN_AT_FIRST} more
      </Button>
    </div>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }

  h2 {
    flex: 1 0 auto;
    font-size: 15px;
    font-weight: 600;
  }
</style>
