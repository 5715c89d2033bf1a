/**
 * Gives what this tab kept under a name before it was reloaded, and keeps what `current` gives for the next reload.
 * Nothing is in storage while the page is shown, so a duplicate of the tab starts afresh.
 */
export function acrossReload<Kept>(name: string, current: () => Kept): Kept | undefined {
  // The address holds the token, so nothing passes from one start of the app to the next.
  const key = `${name} ${location.search}`
  addEventListener('pagehide', () => withStorage((storage) => storage.setItem(key, JSON.stringify(current()))))
  return withStorage((storage) => {
    const kept = storage.getItem(key)
    storage.removeItem(key)
    return kept === null ? undefined : (JSON.parse(kept) as Kept)
  })
}

/** A browser may refuse its storage, and the page then does without. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage)
  } catch {
    return undefined
  }
}
