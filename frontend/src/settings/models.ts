import type { ModelChoice, Settings } from '../bridge/types'

/** The models whose name or id holds every word of the search. */
export function searchModels(models: ModelChoice[], search: string): ModelChoice[] {
  const words = search.toLowerCase().split(/\s+/)
  return models.filter(({ id, name }) => words.every((word) => `${id} ${name}`.toLowerCase().includes(word)))
}

export function modelInUse({ ready, provider, providers }: Settings): string {
  const chosen = providers.find(({ id }) => id === provider)
  if (chosen?.id === 'builtin') return chosen.name
  return ready && chosen ? chosen.model || chosen.name : 'No AI model chosen yet'
}
