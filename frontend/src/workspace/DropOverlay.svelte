<script lang="ts">
  import FileDown from '@lucide/svelte/icons/file-down'
</script>

<div class="drop-overlay">
  <FileDown size={40} strokeWidth={1.5} />
  <strong>Drop to open it</strong>
  <p>A spreadsheet can be added to what is open. Your conversations stay as they are.</p>
</div>

<style>
  .drop-overlay {
    position: fixed;
    z-index: 20;
    inset: 12px;
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 6px;
    border: 2px dashed var(--accent-text);
    border-radius: 20px;
    background: var(--accent-wash);
    box-shadow: 0 0 0 24px var(--page);
    color: var(--accent-text);
    opacity: 0.96;
    pointer-events: none;
  }

  strong {
    margin-top: 8px;
    font-size: 20px;
    font-weight: 600;
  }

  p {
    color: var(--text-soft);
  }
</style>
