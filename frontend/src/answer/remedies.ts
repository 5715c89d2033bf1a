import type { ProblemKind } from '../bridge/types'

export type Remedy = 'retry' | 'settings' | 'edit' | 'definitions'

export const remedyLabels: Record<Remedy, string> = {
  retry: 'Try again',
  settings: 'Open settings',
  edit: 'Edit the question',
  definitions: 'Open definitions',
}

/** Lists the next steps after a failure, the likeliest first. 'retry' is offered wherever 'settings' is. */
export function remediesFor(kind: ProblemKind): Remedy[] {
  switch (kind) {
    case 'no_model':
    case 'wrong_key':
    case 'no_credit':
    case 'unknown_model':
    case 'tools_refused':
    case 'bad_setting':
      return ['settings', 'retry']
    case 'rate_limited':
    case 'unreachable':
    case 'stalled':
    case 'cut_off':
    case 'provider_down':
    case 'rejected':
      return ['retry', 'settings']
    case 'prompt_too_long':
      return ['settings', 'edit', 'retry']
    case 'no_query':
    case 'out_of_time':
      return ['edit', 'retry', 'settings']
    case 'no_connection':
      return ['retry']
    case 'broken_definition':
      return ['definitions', 'retry']
    case 'bad_file':
    case 'wrong_password':
    case 'ambiguous':
      return []
    case 'bad_input':
      return ['edit']
    default:
      return ['retry', 'edit']
  }
}
