import { expect, test } from 'vitest'
import { renderMarkdown } from './markdown'

function html(text: string): string {
  const holder = document.createElement('div')
  holder.append(renderMarkdown(text))
  return holder.innerHTML.replaceAll('\n', '')
}

test.each([
  ['**France** leads', '<p><strong>France</strong> leads</p>'],
  ['3. third', '<ol start="3"><li>third</li></ol>'],
  ['# Sales', '<p><strong>Sales</strong></p>'],
  ['from ~5~10 in order_items_2', '<p>from ~5~10 in order_items_2</p>'],
  ['<b>bold</b> & <script>x</script>', '<p>&lt;b&gt;bold&lt;/b&gt; &amp; &lt;script&gt;x&lt;/script&gt;</p>'],
  ['[here](https://a.test) ![logo](https://a.test/x.png)', '<p>here logo</p>'],
  ['write to ann@a.test', '<p>write to ann@a.test</p>'],
])('renders %s', (text, want) => {
  expect(html(text)).toBe(want)
})
