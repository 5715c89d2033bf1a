// What crosses the bridge. The types in generated.ts are made from Go. Those here only narrow them, in ways that
// Go's types cannot express.

import type { AnyRunEvent, ChartChoice, EventType, Pin, Settings, StoredTurn } from './generated'

export type * from './generated'

/** A kind of chart that can be drawn, which leaves out the choice of none. */
export type ChartKind = Exclude<ChartChoice, 'none'>

/** An answer on a board. Its answer is null until the tile has first run. */
export type Tile = Pick<StoredTurn, 'run' | 'answer'> & { pin: Pin }

export type Mode = Settings['mode']

export type Limits = Pick<Settings, 'mode' | 'timeout_seconds' | 'max_retries' | 'max_rows'>

export type SampleName = 'shop' | 'company' | 'finance' | 'messy'

/** The fields that each type of event carries. */
interface Carried {
  asked: Required<Pick<AnyRunEvent, 'text'>>
  step: Required<Pick<AnyRunEvent, 'step'>>
  text: Required<Pick<AnyRunEvent, 'text'>>
  discard: unknown
  result: Required<Pick<AnyRunEvent, 'result' | 'chart'>>
  progress: Pick<AnyRunEvent, 'rows'>
  reading: Required<Pick<AnyRunEvent, 'text'>> & Pick<AnyRunEvent, 'percent'>
  finding: Required<Pick<AnyRunEvent, 'finding'>>
  end: Required<Pick<AnyRunEvent, 'answer'>>
}

/** One event of a run. Checking its `type` tells the compiler which fields it has. */
export type RunEvent = {
  [Type in EventType]: Pick<AnyRunEvent, 'run' | 'parent' | 'sequence'> & { type: Type } & Carried[Type]
}[EventType]
