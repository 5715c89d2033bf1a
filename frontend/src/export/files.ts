/** Encodes a file in base 64, which is how it crosses the bridge. */
export function toBase64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''))
}

export function svgAddress(svg: string): string {
  return `data:image/svg+xml;base64,${toBase64(svg)}`
}

/** A PNG in base 64, at twice the picture's size so that it stays sharp on a slide. */
export async function toPng(svg: string): Promise<string> {
  const image = Object.assign(new Image(), { src: svgAddress(svg) })
  await image.decode()
  const canvas = Object.assign(document.createElement('canvas'), { width: 2 * image.width, height: 2 * image.height })
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.toDataURL('image/png').replace(/^.*,/, '')
}
