import type { Turn } from '../conversation/turn.svelte'
import { toBase64 } from './files'
import type { Saving } from './saving.svelte'

export function saveReport(saving: Saving, title: string, database: string, turns: Turn[]): Promise<void> {
  return saving.file(title, 'html', async () => toBase64((await import('./report')).reportOf(title, database, turns)))
}
