<script lang="ts">
  import SettingsIcon from '@lucide/svelte/icons/settings'
  import type { Settings } from '../bridge/types'
  import { modelInUse } from './models'

  let { settings, onclick }: { settings: Settings | undefined; onclick: () => void } = $props()
</script>

<button aria-haspopup="dialog" onclick={() => onclick()}>
  <SettingsIcon size={18} />
  <span>
    <strong>Settings</strong>
    {#if settings}<small class="one-line">{modelInUse(settings)}</small>{/if}
  </span>
</button>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 11px;
    width: 100%;
    height: 48px;
    padding: 0 10px;
    border-radius: var(--radius);
    color: var(--text-quiet);
  }

  button:hover {
    background: var(--hover);
  }

  span {
    display: grid;
    line-height: 1.35;
  }

  strong {
    color: var(--text);
    font-size: 13px;
    font-weight: 500;
  }

  small {
    font-size: 12px;
  }
</style>
