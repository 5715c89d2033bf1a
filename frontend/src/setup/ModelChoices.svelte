<script lang="ts">
  import Cloud from '@lucide/svelte/icons/cloud'
  import Laptop from '@lucide/svelte/icons/laptop'
  import { onMount } from 'svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import Spinner from '../ui/Spinner.svelte'
  import { formatBytes } from '../values/quantities'
  import { builtinModel, type ModelSetup } from './setup.svelte'

  let { setup }: { setup: ModelSetup } = $props()

  const model = $derived(builtinModel(setup.status, ''))

  onMount(() => void setup.look())
</script>

<section aria-labelledby="choose-model">
  <h2 id="choose-model">First, choose the AI that will answer</h2>
  <div class="card">
    <h3><Laptop size={17} />On this computer</h3>
    <p>
      {setup.status?.obstacle ||
        'Free, and needs no account. Your data never leaves this computer. Answers are slower.'}
    </p>
    <div>
      {#if model}
        <Button
          size="small"
          variant="primary"
          disabled={!!setup.status?.obstacle}
          onclick={() => setup.useBuiltin(model.id)}
        >
          {model.downloaded ? 'Use it' : `Download (${formatBytes(model.size)})`}
        </Button>
      {/if}
      <Button size="small" variant="quiet" onclick={() => setup.settings.show('builtin')}>Other sizes</Button>
    </div>
  </div>
  <div class="card">
    <h3><Cloud size={17} />Online</h3>
    {#if setup.doing?.what === 'signing in'}
      <p role="status">Finish signing in, in your browser.</p>
      <div><Button size="small" onclick={() => setup.stop()}><Spinner />Cancel</Button></div>
    {:else}
      <p>
        Faster, and right more often. You pay the service for what you use, and it sees your questions and their
        results.
      </p>
      <div>
        <Button size="small" onclick={() => setup.signIn()}>Sign in with OpenRouter</Button>
        <Button size="small" variant="quiet" onclick={() => setup.settings.show()}>Paste a key</Button>
      </div>
    {/if}
  </div>
  {#if setup.failure}<div class="across"><Notice tone="bad" message={setup.failure.message} /></div>{/if}
  <p class="aside across">Do you use Ollama, LM Studio or llama.cpp? Start it, and this app finds it by itself.</p>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 8px 10px;
    padding: 12px 14px 10px;
    border-radius: var(--radius-large);
    background: var(--accent-wash);
  }

  @media (max-width: 560px) {
    section {
      grid-template-columns: minmax(0, 1fr);
    }
  }

  h2,
  .across {
    grid-column: 1 / -1;
  }

  h2,
  h3 {
    font-size: 14px;
    font-weight: 600;
  }

  h3,
  .card div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 7px;
  }

  .card {
    display: grid;
    grid-template-rows: auto 1fr auto;
    gap: 6px;
    padding: 12px 10px 12px 14px;
    border-radius: 11px;
  }

  .card p {
    color: var(--text-soft);
    font-size: 13px;
  }
</style>
