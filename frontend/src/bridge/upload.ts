import { toError } from './problem'

/** A chosen file, with the logs and journals that were chosen with it and may hold its latest rows. */
export interface Upload {
  file: File
  sides: File[]
}

const sideEnding = /(-wal|-shm|-journal|\.wal)$/
const ownerOf = (file: File) => file.name.replace(sideEnding, '')

/** Puts each side file with its database. */
export function grouped(files: File[]): Upload[] {
  const belongs = (side: File, file: File) => side.name !== file.name && ownerOf(side) === file.name
  return files
    .filter((side) => !files.some((file) => belongs(side, file)))
    .map((file) => ({ file, sides: files.filter((side) => belongs(side, file)) }))
}

/** Uploads a file with its side files, and gives the path of the app's copy. */
export async function upload({ file, sides }: Upload, token: string): Promise<string> {
  // Sent alone, a log would land beside an earlier copy of the database, which it may not fit.
  if (/(-wal|-shm|\.wal)$/.test(file.name))
    throw toError({
      kind: 'bad_file',
      message: `It belongs to a database. Choose it together with “${ownerOf(file)}”.`,
    })
  const path = await send(file, token)
  // The -shm file is only an index of the log, and may have been copied at another moment.
  for (const side of sides) if (!side.name.endsWith('-shm')) await send(side, token, path)
  return path
}

async function send(file: File, token: string, beside = ''): Promise<string> {
  const response = await fetch(`/upload?${new URLSearchParams({ token, name: file.name, beside })}`, {
    method: 'POST',
    body: file,
  }).catch(() => {
    throw toError({
      kind: 'bad_file',
      message: 'The browser could not hand it over. Check that it is a file, and that the app is still running.',
    })
  })
  const text = await response.text()
  if (!response.ok) throw toError({ kind: 'bad_file', message: text })
  return text
}
