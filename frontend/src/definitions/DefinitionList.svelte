<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import type { DefinitionLine } from '../bridge/types'
  import HeldBack from '../notes/HeldBack.svelte'
  import Button from '../ui/Button.svelte'
  import { changeOf } from './changes'
  import { getDefinitions } from './context'
  import MetricToday from './MetricToday.svelte'
  import { editingOf, sections } from './sections'

  const definitions = getDefinitions()

  const formOf = ({ path }: DefinitionLine) => editingOf(definitions.content, path)
  const linesOf = (kind: string) => definitions.current?.lines.filter((line) => formOf(line).kind === kind) ?? []
  const isHeld = ({ path }: DefinitionLine) => definitions.current?.held.some((held) => held.join() === path.join())
  const remove = ({ path, text }: DefinitionLine) => definitions.define(changeOf({}, [path]), `Removed: ${text}`)
</script>

{#each sections as { heading, hint, add, blank } (heading)}
  <section aria-label={heading}>
    <header>
      <h2>{heading}</h2>
      <Button size="small" variant="quiet" onclick={() => (definitions.editing = blank)}>
        <Plus size={14} />{add}
      </Button>
    </header>
    <ul class="plain-list">
      {#each linesOf(blank.kind) as line (line.path.join())}
        <li>
          <div>
            <p dir="auto">{line.text}</p>
            {#if line.broken}<p class="broken">Broken: {line.broken}</p>{/if}
            {#if isHeld(line)}<HeldBack reason="Kept from the model, because it names a hidden column." />{/if}
          </div>
          {#if blank.kind === 'metric' && !line.broken}<MetricToday name={line.path[1] ?? ''} />{/if}
          <Button
            size="icon"
            variant="quiet"
            aria-label="Edit"
            title="Edit"
            onclick={() => (definitions.editing = formOf(line))}
          >
            <Pencil size={14} />
          </Button>
          <Button size="icon" variant="quiet" aria-label="Remove" title="Remove" onclick={() => remove(line)}>
            <Trash size={14} />
          </Button>
        </li>
      {:else}
        <li class="aside">{hint}</li>
      {/each}
    </ul>
  </section>
{/each}

<style>
  header,
  li {
    display: flex;
    align-items: center;
    gap: 2px;
    min-height: 34px;
  }

  h2 {
    flex: 1;
    font-size: 15px;
    font-weight: 600;
  }

  li {
    padding-block: 5px;
    border-top: 1px solid var(--line);
  }

  div {
    flex: 1;
    min-width: 0;
    margin-right: 12px;
    overflow-wrap: anywhere;
  }

  .broken {
    color: var(--bad);
    font-size: 13px;
  }
</style>
