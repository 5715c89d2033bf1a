import { linkCitations } from '../answer/citations'
import { renderMarkdown } from '../answer/markdown'
import type { Chart, Result, Waterfall } from '../bridge/types'
import { stepsOf } from '../change/steps'
import { drawPicture } from '../chart/draw'
import { titleOf } from '../chart/shape'
import type { Turn } from '../conversation/turn.svelte'
import { layOutColumns } from '../grid/columns'
import { formatCell } from '../values/cells'
import { decimalsFor } from '../values/numbers'
import { countOf, formatMoment } from '../values/quantities'
import { svgAddress } from './files'
import styles from './report.css?raw'

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
const MOST_ROOMY_COLUMNS = 8

type Child = Node | string | false | null | undefined

/** Makes an element. A child that is a string becomes text, and is never read as HTML. */
function make(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...(children.filter((child) => !!child) as (Node | string)[]))
  return element
}

/** Writes turns as one HTML file that needs nothing else and runs nothing. Import this lazily. */
export function reportOf(title: string, database: string, turns: Turn[]): string {
  const body = make(
    'body',
    {},
    make('h1', { dir: 'auto' }, title),
    make('p', { class: 'aside' }, `From ${database}. Saved ${formatMoment(Date.now())}.`),
    ...turns.map((turn) =>
      section(turn, 'h2', turns.length === 1 && turn.request.question === title ? '' : turn.request.question),
    ),
  )
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">${make('title', {}, title).outerHTML}
<style>${styles}</style></head>${body.outerHTML}</html>
`
}

function section(turn: Turn, level: string, heading: string): HTMLElement {
  const { answer, result, chart, findings, checking } = turn
  const prose = make('div', { dir: 'auto' }, renderMarkdown(answer?.text ?? 'Not answered yet.'))
  if (turn.isGoal)
    linkCitations(prose, (number) => make('a', { href: `#${findings[number - 1]?.request.run}` }, `[${number}]`))
  const warnings = [
    turn.verdict === 'wrong' && 'This answer was marked as wrong.',
    answer?.problem && `Not answered. ${answer.problem.message}`,
    ...(answer?.warnings ?? []).map(({ message }) => message),
    checking?.state === 'done' && checking.check.agreement === 'differs' && checking.check.message,
  ]
  const figuresShowAll = chart?.kind === 'figure' && chart.series.length === result?.columns.length
  return make(
    'section',
    { id: turn.request.run },
    heading && make(level, { dir: 'auto' }, heading),
    prose,
    ...(answer?.caveats ?? []).map((caveat) => make('p', { class: 'aside' }, caveat)),
    ...warnings.map((warning) => warning && make('p', { class: 'warning' }, warning)),
    chart && picture(chart),
    ...(result && !figuresShowAll ? table(result) : []),
    answer?.sql &&
      make('p', { class: 'aside' }, `Asked ${formatMoment(turn.askedAt)}. ${answer.explanation.join(' ')}`),
    answer?.sql && make('details', { class: 'aside' }, make('summary', {}, 'SQL'), make('pre', {}, answer.sql)),
    ...(answer?.waterfall ? [waterfall(answer.waterfall)] : []),
    ...findings.map((finding, index) =>
      section(finding, 'h3', (turn.isGoal ? `${index + 1}. ` : '') + finding.request.question),
    ),
  )
}

function picture(chart: Chart): HTMLElement {
  if (chart.kind !== 'figure') return make('img', { src: svgAddress(drawPicture(chart, [])), alt: titleOf(chart) })
  const figures = chart.series.map(({ name, values, fraction }) =>
    make(
      'div',
      {},
      make('dt', {}, name),
      ...values.map((cell) => make('dd', {}, formatCell(cell, decimalsFor(values), fraction))),
    ),
  )
  return make('dl', {}, ...figures)
}

function waterfall(change: Waterfall): HTMLElement {
  const lines = stepsOf(change, change.splits[0]).map(({ label, text }) =>
    make('tr', {}, make('td', {}, label), make('td', { class: 'measure' }, text)),
  )
  return make('table', {}, make('tbody', {}, ...lines))
}

function table({ columns, preview: { rows, total, notice } }: Result): Child[] {
  const layout = layOutColumns(columns, rows)
  const line = (tag: string, texts: string[]) =>
    make('tr', {}, ...texts.map((text, index) => make(tag, { class: columns[index]?.role ?? '' }, text)))
  const lines = rows.map((row) =>
    line(
      'td',
      row.map((cell, index) =>
        cell.kind === 'null' ? '' : formatCell(cell, layout[index]?.decimals ?? null, columns[index]?.fraction),
      ),
    ),
  )
  const head = make(
    'thead',
    {},
    line(
      'th',
      columns.map(({ title }) => title),
    ),
  )
  const cut = rows.length < total || notice
  return [
    rows.length > 0 &&
      make('table', { class: columns.length > MOST_ROOMY_COLUMNS ? 'wide' : '' }, head, make('tbody', {}, ...lines)),
    cut &&
      make(
        'p',
        { class: 'aside' },
        `These are the first ${rows.length} of ${notice ? 'more than ' : ''}${countOf(total, 'row')}.`,
      ),
  ]
}
