<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements'

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'plain' | 'quiet'
    size?: 'small' | 'medium' | 'large' | 'icon'
  }

  let { variant = 'plain', size = 'medium', children, onclick, ...attributes }: Props = $props()

  // A double click counts as one. Its second half may land on a button that has taken the first one's place.
  const onceOnly: Props['onclick'] = (event) => (event.detail > 1 ? event.preventDefault() : onclick?.(event))
</script>

<button type="button" class={[variant, size]} onclick={onceOnly} {...attributes}>{@render children?.()}</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 7px;
    height: 36px;
    padding: 0 14px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-weight: 500;
    white-space: nowrap;
  }

  button:disabled {
    opacity: 0.5;
  }

  .small {
    height: 30px;
    padding: 0 11px;
    font-size: 13px;
  }

  .large {
    height: 42px;
    padding: 0 20px;
    border-radius: 10px;
    font-size: 15px;
  }

  .icon {
    width: 30px;
    height: 30px;
    padding: 0;
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary:enabled:hover {
    background: var(--accent-hover);
  }

  .plain {
    border-color: var(--line-strong);
    background: var(--raised);
    color: var(--text);
  }

  .quiet {
    color: var(--text-soft);
  }

  .plain:enabled:hover,
  .quiet:enabled:hover {
    background: var(--hover);
  }
</style>
