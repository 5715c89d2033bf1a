<script lang="ts">
  import type { Figure, Place } from '../bridge/types'
  import { citationButton, linkCitations } from './citations'
  import { markFigures } from './figures'
  import { renderMarkdown } from './markdown'

  interface Props {
    text: string
    draft?: boolean
    figures?: Figure[]
    /** Called with the cells behind the figure that is pointed at, and with none when the pointer leaves it. */
    onpoint?: (cells: Place[]) => void
    /** If this is given, a citation such as [2] becomes a link that calls it with the number. */
    oncite?: (finding: number) => void
  }

  let { text, draft = false, figures = [], onpoint, oncite }: Props = $props()

  function render(element: HTMLElement) {
    element.replaceChildren(renderMarkdown(text))
    if (oncite) linkCitations(element, (finding) => citationButton(finding, oncite))
    markFigures(element, figures, (cells) => onpoint?.(cells))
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

    .figure {
      border-radius: 4px;
      cursor: help;
      text-decoration: underline dotted var(--accent-text);
      text-underline-offset: 4px;
    }

    .figure:hover,
    .figure:focus-visible {
      background: var(--lit);
    }

    .figure.unverified {
      background: var(--caution-wash);
      text-decoration: underline wavy var(--caution);
    }

    .citation {
      min-width: 20px;
      margin-inline-end: 2px;
      padding: 0 5px;
      border-radius: 10px;
      background: var(--accent-wash);
      color: var(--accent-text);
      font-size: 12px;
      font-weight: 600;
      line-height: 20px;
      text-align: center;
      vertical-align: 2px;
    }

    .citation:hover {
      background: var(--lit);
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
