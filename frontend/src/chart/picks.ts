import type { Chart, ResultColumn } from '../bridge/types'

export interface PickChoice {
  name: string
  /** The columns to draw. With none, the app chooses. */
  picks: string[]
}

const MOST_GROUPS = 3

/** Lists the other ways in which a result's columns can be drawn. Each keeps what it does not speak of. */
export function pickChoices(columns: ResultColumn[], chart: Chart | null): PickChoice[] {
  const measures = columns.filter(({ role }) => role === 'measure')
  const groups = columns.filter(({ role }) => role !== 'measure')
  if (measures.length === 0 || groups.length === 0 || groups.length > MOST_GROUPS) return []
  const picked = (among: ResultColumn[]) =>
    (chart?.picks ?? []).filter((pick) => among.some(({ name }) => name === pick))
  const drawn = [...new Set(chart?.series.flatMap(({ column }) => columns[column]?.name ?? []))]
  const showing = (name: string, names: string[]) => ({ name, picks: [...picked(groups), ...names] })
  const by = (name: string, ...chosen: ResultColumn[]) => ({
    name,
    picks: [...chosen.map((column) => column.name), ...drawn.slice(0, chosen.length > 1 ? 1 : undefined)],
  })
  const ofMeasures = measures.flatMap(({ name, title }) => [
    ...(drawn.join() === name ? [] : [showing(`Show ${title}`, [name])]),
    ...(drawn.includes(name) || drawn.length === 0 ? [] : [showing(`Add ${title}`, [...drawn, name])]),
  ])
  const ofGroups = groups.flatMap((axis) => [
    by(`By ${axis.title}`, axis),
    ...groups
      .filter((other) => other !== axis)
      .map((other) => by(`By ${axis.title}, split by ${other.title}`, axis, other)),
  ])
  return [
    ...(measures.length > 1 ? ofMeasures : []),
    ...(groups.length > 1 ? ofGroups : []),
    ...(chart?.picks?.length ? [{ name: 'Let the app choose', picks: [] }] : []),
  ]
}
