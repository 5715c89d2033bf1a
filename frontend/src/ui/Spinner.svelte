<script lang="ts">
  let { label }: { label?: string } = $props()
</script>

<span role="img" aria-label={label} aria-hidden={!label}></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 15px;
    height: 15px;
    border: 2px solid var(--line-strong);
    border-top-color: var(--accent-text);
    border-radius: 50%;
    /* It turns in only a few frames, since a local model needs the processor more than the spinner does. */
    animation: turn 1s steps(12) infinite;
  }

  @keyframes turn {
    to {
      transform: rotate(1turn);
    }
  }
</style>
