<script lang="ts">
  let { lines }: { lines: string[] } = $props()
</script>

<ul>
  {#each lines as line, index (index)}
    <li>{line}</li>
  {/each}
</ul>

<style>
  ul {
    margin: 0;
    padding-inline-start: 18px;
    font-size: 13.5px;
    line-height: 22px;
  }

  li::marker {
    color: var(--text-quiet);
  }
</style>
