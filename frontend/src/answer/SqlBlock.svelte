<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Button from '../ui/Button.svelte'
  import CopyButton from '../ui/CopyButton.svelte'

  let { sql, onrun }: { sql: string; onrun?: (sql: string) => void } = $props()

  let edited = $state<string>()

  function run() {
    if (edited?.trim()) onrun?.(edited)
    edited = undefined
  }
</script>

<figure>
  <figcaption>
    <span>The exact request to the database (SQL)</span>
    {#if onrun && edited === undefined}
      <Button variant="quiet" size="small" onclick={() => (edited = sql)}><Pencil size={14} />Edit</Button>
    {/if}
    <CopyButton text={edited ?? sql} />
  </figcaption>
  {#if edited === undefined}
    <pre>{sql}</pre>
  {:else}
    <div>
      <textarea
        class="text-input"
        aria-label="SQL"
        spellcheck="false"
        rows={Math.min(16, sql.split('\n').length + 3)}
        bind:value={edited}
        onkeydown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && run()}
        {@attach (field) => field.focus()}
      ></textarea>
      <Button size="small" variant="primary" disabled={!onrun} onclick={run}>Run</Button>
      <Button size="small" variant="quiet" onclick={() => (edited = undefined)}>Cancel</Button>
    </div>
  {/if}
</figure>

<style>
  figure {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--panel);
  }

  figcaption {
    display: flex;
    align-items: center;
    padding: 4px 4px 0 14px;
    color: var(--text-quiet);
    font-size: 12px;
  }

  span {
    flex: 1;
  }

  pre,
  div {
    padding: 2px 14px 12px;
  }

  textarea {
    display: block;
    margin-bottom: 8px;
  }

  pre,
  textarea {
    font: 12.5px/1.6 var(--font-code);
    white-space: pre-wrap;
  }
</style>
