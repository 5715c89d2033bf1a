import DOMPurify from 'dompurify'
import { Marked } from 'marked'

const allowedTags = 'p br strong em code pre ul ol li blockquote table thead tbody tr th td'.split(' ')

const markdown = new Marked({
  breaks: true,
  tokenizer: {
    // Tags are not markup here, so they come out as escaped text.
    html: () => undefined,
    tag: () => undefined,
    // "~5 to ~10" means "about", and must not be struck out.
    del: () => undefined,
  },
  renderer: {
    heading({ tokens }) {
      return `<p><strong>${this.parser.parseInline(tokens)}</strong></p>`
    },
    link({ tokens }) {
      return this.parser.parseInline(tokens)
    },
    image({ tokens }) {
      return this.parser.parseInline(tokens)
    },
  },
})

/** Gives a model's words light formatting. They can never yield a link, an image or HTML of their own. */
export function renderMarkdown(text: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(markdown.parse(text, { async: false }), {
    ALLOWED_TAGS: allowedTags,
    ALLOWED_ATTR: ['start', 'align'],
    RETURN_DOM_FRAGMENT: true,
  })
  return fragment ?? document.createDocumentFragment()
}

export function textsIn(root: HTMLElement): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  const texts: Text[] = []
  while (walker.nextNode()) texts.push(walker.currentNode as Text)
  return texts
}
