<script lang="ts">
  import type { Snippet } from 'svelte'
  import { holdStill } from './holdStill'

  interface Props {
    label: string
    hint: string
    /** The snippet is given the attributes that tie its input to the label and the hint. */
    children: Snippet<[{ id: string; 'aria-describedby': string }]>
  }

  let { label, hint, children }: Props = $props()

  const id = $props.id()
</script>

<div>
  <label for={id}>{label}</label>
  <div class="control">{@render children({ id, 'aria-describedby': `${id}-hint` })}</div>
  <p id="{id}-hint" aria-live="polite" {@attach holdStill}>{hint}</p>
</div>

<style>
  label {
    font-size: 13px;
    font-weight: 600;
  }

  .control {
    position: relative;
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 5px 0;
  }

  p {
    color: var(--text-quiet);
    font-size: 12.5px;
    overflow: hidden;
    overflow-wrap: anywhere;
  }
</style>
