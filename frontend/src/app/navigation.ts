/** Keeps the web view from replacing the app with a dropped file or a followed link. */
export function preventNavigation(page: Window): void {
  for (const type of ['dragstart', 'dragenter', 'dragover', 'drop']) {
    page.addEventListener(type, (event) => event.preventDefault(), true)
  }
  for (const type of ['click', 'auxclick']) {
    page.addEventListener(type, preventFollowingLink, true)
  }
}

function preventFollowingLink(event: Event): void {
  if (event.target instanceof Element && event.target.closest('a[href]')) event.preventDefault()
}
