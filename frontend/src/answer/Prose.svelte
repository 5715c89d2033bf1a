<script lang="ts">
  import { renderMarkdown } from './markdown'

  let { text, draft = false }: { text: string; draft?: boolean } = $props()

  function render(element: HTMLElement) {
    element.replaceChildren(renderMarkdown(text))
  }
</script>

<div class={['prose', { draft }]} dir="auto" {@attach render}></div>

<style>
  .prose {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    font-size: 16px;
    line-height: 26px;
    overflow-wrap: anywhere;
  }

  .draft {
    color: var(--text-soft);
  }

  .prose :global {
    strong,
    th {
      font-weight: 600;
    }

    ul,
    ol,
    blockquote {
      margin: 0;
      padding-inline-start: 28px;
    }

    code {
      font: 0.85em var(--font-code);
    }

    pre {
      padding: 10px 14px;
      border-radius: var(--radius);
      background: var(--panel);
      white-space: pre-wrap;
    }

    table {
      justify-self: start;
      border-collapse: collapse;
      font-size: 14px;
      font-variant-numeric: tabular-nums;
    }

    th,
    td {
      padding: 2px 24px 2px 0;
      border-bottom: 1px solid var(--line);
    }

    th:not([align]) {
      text-align: start;
    }
  }
</style>
