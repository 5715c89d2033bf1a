<script lang="ts">
  import FileSpreadsheet from '@lucide/svelte/icons/file-spreadsheet'
  import { getBackend } from '../bridge/context'
  import type { Choices, FilePreview } from '../bridge/types'
  import { toBase64 } from '../export/files'
  import { savingFor } from '../export/saving.svelte'
  import Button from '../ui/Button.svelte'
  import Select from '../ui/Select.svelte'
  import type { Importing } from './importing.svelte'
  import SheetPreview from './SheetPreview.svelte'

  interface Props {
    importing: Importing
    path: string
    choices: Choices
    /** Undefined until the file has been read. */
    preview: FilePreview | undefined
  }

  let { importing, path, choices, preview }: Props = $props()

  const name = $derived(path.split(/[\\/]/).at(-1))
  const saving = savingFor(getBackend())
  const save = () =>
    saving.file(`${name} reading`, 'json', () =>
      Promise.resolve(toBase64(JSON.stringify({ ...choices, like: undefined }, null, 2))),
    )

  const separators = Object.entries({ ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'bars' }).map(
    ([value, name]) => ({ value, name: `Split at ${name}` }),
  )
  const encodings = Object.entries({
    '': 'as found',
    'utf-8': 'Unicode (UTF-8)',
    'windows-1252': 'Western European',
    macintosh: 'Western (old Mac)',
    'windows-1250': 'Central European',
    'windows-1251': 'Cyrillic',
    'windows-1253': 'Greek',
    'windows-1254': 'Turkish',
    'windows-1255': 'Hebrew',
    'windows-1256': 'Arabic',
    'windows-1257': 'Baltic',
    'windows-1258': 'Vietnamese',
    'windows-874': 'Thai',
    shift_jis: 'Japanese',
    gb18030: 'Simplified Chinese',
    big5: 'Traditional Chinese',
    'euc-kr': 'Korean',
  }).map(([value, name]) => ({ value, name: `Encoding: ${name}` }))
</script>

<section aria-label={name}>
  <header>
    <FileSpreadsheet size={18} />
    <h3 class="one-line" title={path}>{name}</h3>
    {#if preview?.separator}
      <div>
        <Select
          aria-label="Separator"
          options={separators}
          bind:value={() => preview.separator, (separator) => importing.correct(path, { separator })}
        />
        <Select
          aria-label="Encoding"
          options={encodings}
          bind:value={() => choices.encoding, (encoding) => importing.correct(path, { encoding })}
        />
      </div>
    {/if}
    <Button size="small" variant="quiet" title="For --reading on the command line" onclick={save}>Save choices</Button>
    {#if importing.canRemove(path)}<Button
        variant="quiet"
        aria-label="Leave out {name}"
        onclick={() => importing.remove(path)}
      >
        Leave out
      </Button>{/if}
  </header>
  {#if preview}
    {#each preview.tables as table (table.key)}
      <SheetPreview {importing} {path} {table} optional={preview.tables.length > 1} />
    {/each}
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }

  header,
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    color: var(--accent-text);
  }

  header {
    flex-wrap: wrap;
  }

  h3 {
    flex: 1 1 140px;
    color: var(--text);
    font-size: 15px;
    font-weight: 600;
  }

  div {
    width: 470px;
    max-width: 100%;
    color: var(--text);
  }
</style>
