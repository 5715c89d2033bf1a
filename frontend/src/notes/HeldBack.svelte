<script lang="ts">
  import Shield from '@lucide/svelte/icons/shield'

  /** Nothing is shown without a reason. */
  let { reason }: { reason: string | undefined } = $props()
</script>

{#if reason}<small><Shield size={12} />{reason}</small>{/if}

<style>
  small {
    display: flex;
    align-items: center;
    gap: 4px;
    color: var(--caution);
    font-size: 12px;
  }
</style>
