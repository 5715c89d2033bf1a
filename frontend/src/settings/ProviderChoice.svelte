<script lang="ts">
  import type { ProviderId, ProviderSettings } from '../bridge/types'

  interface Props {
    providers: ProviderSettings[]
    chosen: ProviderSettings | undefined
    onchoose: (provider: ProviderId) => void
  }

  let { providers, chosen, onchoose }: Props = $props()
</script>

<fieldset>
  <legend>Who provides the AI</legend>
  <div>
    {#each providers as { id, name } (id)}
      <label>
        <input
          class="screen-reader-only"
          type="radio"
          name="provider"
          checked={id === chosen?.id}
          onchange={() => onchoose(id)}
        />
        {name}
      </label>
    {/each}
  </div>
  <p>
    {#if chosen?.id === 'builtin'}
      The model is downloaded once, from its maker. Your questions and your data never leave this computer.
    {:else}
      Your questions, the names of your tables and columns, and the rows behind each answer go
      {chosen?.needs_key ? `to ${chosen.name}` : 'only to the address below'}. The file itself is never sent.
    {/if}
  </p>
</fieldset>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 6px;
    margin: 6px 0;
  }

  label {
    position: relative;
    padding: 8px 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    font-size: 13px;
    font-weight: 500;
    text-align: center;
    cursor: pointer;
  }

  label:hover {
    background: var(--hover);
  }

  label:has(:checked) {
    border-color: var(--accent-text);
    background: var(--accent-wash);
    color: var(--accent-text);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent-text);
    outline-offset: -1px;
  }

  p {
    color: var(--text-quiet);
    font-size: 12.5px;
  }
</style>
