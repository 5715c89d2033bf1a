<script lang="ts">
  import CopyButton from '../ui/CopyButton.svelte'

  let { sql }: { sql: string } = $props()
</script>

<figure>
  <figcaption>The exact request to the database (SQL)<CopyButton text={sql} /></figcaption>
  <pre>{sql}</pre>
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
    justify-content: space-between;
    padding: 4px 4px 0 14px;
    color: var(--text-quiet);
    font-size: 12px;
  }

  pre {
    padding: 2px 14px 12px;
    font: 12.5px/1.6 var(--font-code);
    white-space: pre-wrap;
  }
</style>
