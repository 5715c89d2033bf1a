import type { Problem } from './types'

/** Reads any rejection as a Problem. Wails can only carry one as JSON in an Error's message. */
export function toProblem(failure: unknown): Problem {
  if (isProblem(failure)) return failure
  const text = failure instanceof Error ? failure.message : String(failure)
  const parsed = parseJson(text)
  return isProblem(parsed) ? parsed : { kind: 'internal', message: `Something went wrong inside the app: ${text}` }
}

/** A Problem that can be thrown. */
export function toError({ kind, message }: Problem): Error & Problem {
  return Object.assign(new Error(message), { kind })
}

function isProblem(value: unknown): value is Problem {
  return typeof value === 'object' && value !== null && 'kind' in value && 'message' in value
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}
