<script lang="ts">
  /** Without `onchoose` the choices are only shown. */
  let { choices, onchoose }: { choices: string[]; onchoose?: (choice: string) => void } = $props()
</script>

<div role="group" aria-label="Choose what you meant">
  {#each choices as choice, index (index)}
    <button type="button" dir="auto" disabled={!onchoose} onclick={() => onchoose?.(choice)}>{choice}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }

  button {
    padding: 8px 14px;
    border: 1px solid var(--line-strong);
    border-radius: 18px;
    color: var(--accent-text);
    font-weight: 500;
    overflow-wrap: anywhere;
    text-align: start;
  }

  button:enabled:hover {
    background: var(--accent-wash);
  }

  button:disabled {
    color: var(--text-quiet);
  }
</style>
