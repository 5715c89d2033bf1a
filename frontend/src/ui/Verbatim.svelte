<script lang="ts">
  let { text }: { text: string } = $props()
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
<pre tabindex="0">{text}</pre>

<style>
  pre {
    max-height: 320px;
    padding: 8px 12px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    font: 12px/1.55 var(--font-code);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
