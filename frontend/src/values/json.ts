const DEEPEST_INDENT = 30

/**
 * Lays out an object or a list, and gives undefined for other text.
 * Unlike parsing it and writing it again, this keeps every digit.
 */
export function indentJson(text: string): string | undefined {
  try {
    if (typeof JSON.parse(text) !== 'object') return undefined
  } catch {
    return undefined
  }
  let depth = 0
  const line = () => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (piece) => {
    if (piece === '{' || piece === '[') depth++
    if (piece === '}' || piece === ']') depth--
    if ('{[,'.includes(piece)) return piece + line()
    if ('}]'.includes(piece)) return line() + piece
    return piece === ':' ? ': ' : piece.trim()
  })
}
