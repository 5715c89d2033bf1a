<script lang="ts">
  import { onMount, type Snippet } from 'svelte'
  import { getBackend } from '../../bridge/context'
  import { toProblem } from '../../bridge/problem'
  import type { DefinitionChange, Proposal } from '../../bridge/types'
  import { newId } from '../../conversation/ids'
  import Button from '../../ui/Button.svelte'
  import Notice from '../../ui/Notice.svelte'
  import Spinner from '../../ui/Spinner.svelte'
  import { getDefinitions } from '../context'
  import Effects from '../Effects.svelte'

  interface Props {
    /** What the fields amount to, or a sentence that says what they still lack. */
    change: DefinitionChange | string
    children: Snippet
  }

  let { change, children }: Props = $props()

  const PAUSE_MS = 300

  const backend = getBackend()
  const definitions = getDefinitions()
  /** What the change would do, or why it cannot be made. It is undefined while that is being worked out. */
  let tried = $state.raw<Proposal | string>()
  const proposal = $derived(typeof tried === 'object' ? tried : undefined)
  const failure = $derived(typeof tried === 'string' ? tried : definitions.task.failure)

  $effect(() => {
    const wanted = $state.snapshot(change)
    tried = undefined
    if (typeof wanted === 'string') return
    const job = { run: newId(), database: definitions.database }
    let isLatest = true
    const timer = setTimeout(() => {
      void backend
        .propose(job, wanted)
        .catch((failure: unknown) => toProblem(failure).message)
        .then((outcome) => isLatest && (tried = outcome))
    }, PAUSE_MS)
    return () => {
      isLatest = false
      clearTimeout(timer)
      backend.stop(job.run).catch(() => undefined)
    }
  })

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault()
    if (!proposal) return
    const said = proposal.says.length > 0 ? `Saved: ${proposal.says.join(' ')}` : 'The definition was removed.'
    if (await definitions.define(proposal.change, said)) definitions.editing = undefined
  }

  onMount(() => void (definitions.task.failure = ''))
</script>

<form {onsubmit}>
  <div class="dialog-body">{@render children()}</div>
  <footer class="dialog-footer">
    <div class="effects" aria-live="polite">
      {#if typeof change === 'string'}
        <p class="aside">{change}</p>
      {:else if failure}
        <Notice tone="bad" message={failure} />
      {:else if proposal}
        <Effects {proposal} />
      {:else}
        <Spinner label="Trying it out" />
      {/if}
    </div>
    <div class="dialog-actions">
      <Button variant="quiet" onclick={() => (definitions.editing = undefined)}>Cancel</Button>
      <Button variant="primary" type="submit" disabled={!proposal || definitions.task.busy}>Save</Button>
    </div>
  </footer>
</form>

<style>
  form {
    display: contents;
  }

  .dialog-body {
    gap: 10px;
  }

  .effects {
    display: grid;
    align-content: start;
    gap: 6px;
    min-height: 66px;
  }
</style>
