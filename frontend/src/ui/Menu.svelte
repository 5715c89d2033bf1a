<script lang="ts" module>
  export interface MenuItem {
    name: string
    onselect: () => void
    /** Set for an item that opens a field. It acts once the menu has closed, and the menu's button gets no focus. */
    movesFocus?: boolean
  }
</script>

<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { DropdownMenu } from 'bits-ui'
  import type { Snippet } from 'svelte'
  import Button from './Button.svelte'

  interface Props {
    label: string
    items: MenuItem[]
    variant?: 'plain' | 'quiet'
    /** With no children, the button is three dots. */
    children?: Snippet
    open?: boolean
  }

  let { label, items, variant = 'quiet', children, open = $bindable(false) }: Props = $props()

  let waiting: MenuItem | undefined

  function onCloseAutoFocus(event: Event) {
    if (!waiting) return
    event.preventDefault()
    waiting.onselect()
    waiting = undefined
  }
</script>

<DropdownMenu.Root bind:open>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      <Button {...props} {variant} size={children ? 'small' : 'icon'} aria-label={label}>
        {#if children}{@render children()}{:else}<Ellipsis size={15} />{/if}
      </Button>
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <!-- Bits UI undoes its scroll lock with a style attribute, which the content security policy refuses. -->
    <DropdownMenu.Content
      class="popup narrow"
      align="end"
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      {onCloseAutoFocus}
    >
      {#each items as item, index (index)}
        <DropdownMenu.Item class="popup-item" onSelect={() => (item.movesFocus ? (waiting = item) : item.onselect())}>
          {item.name}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
