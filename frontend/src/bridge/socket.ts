import { toError } from './problem'
import type { Problem, RunEvent } from './types'

/** The reply to a call, or an event. It mirrors `message` in backend/internal/front/web. */
type Message = { event: RunEvent } | { id: number; value: unknown; problem?: Problem }

const lost: Problem = {
  kind: 'interrupted',
  message:
    'This page has lost touch with the app. ' +
    'If “sql-agent ui” is still running, reload the page. If not, start it again.',
}

/** The connection from a browser's tab to the app. */
export class Socket {
  readonly listeners = new Set<(event: RunEvent) => void>()
  onlost?: (problem: Problem) => void
  readonly #socket: WebSocket
  readonly #settled: Promise<unknown>
  readonly #waiting = new Map<number, { resolve: (value: unknown) => void; reject: (failure: Error) => void }>()
  #lastId = 0

  constructor(address: string) {
    this.#socket = new WebSocket(address)
    this.#settled = new Promise((resolve) => {
      for (const type of ['open', 'close']) this.#socket.addEventListener(type, resolve)
    })
    this.#socket.addEventListener('message', ({ data }: MessageEvent<string>) =>
      this.#receive(JSON.parse(data) as Message),
    )
    this.#socket.addEventListener('close', () => {
      for (const { reject } of this.#waiting.values()) reject(toError(lost))
      this.onlost?.(lost)
    })
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    await this.#settled
    if (this.#socket.readyState !== WebSocket.OPEN) throw toError(lost)
    const id = ++this.#lastId
    this.#socket.send(JSON.stringify({ id, method, arguments: args }))
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }))
  }

  #receive(message: Message): void {
    if ('event' in message) return this.listeners.forEach((listener) => listener(message.event))
    const caller = this.#waiting.get(message.id)
    this.#waiting.delete(message.id)
    if (message.problem) caller?.reject(toError(message.problem))
    else caller?.resolve(message.value)
  }
}
