import { readFile, writeFile } from 'node:fs/promises';

/** Editable installs of Python, and the launchers of Python and pnpm, hold the checkout's own path. */
const HOLDS_PATHS = ['**/site-packages/{*.pth,*.egg-link,__editable__*.py}', '{bin,.bin}/*'];

/** Makes a copied folder of dependencies lead to the copy of the repository, and not to the checkout. */
export async function redirectInstalls(folder: string, root: string, copy: string): Promise<void> {
  const { glob } = await import('tinyglobby');
  const asBytes = (path: string): string => Buffer.from(path).toString('latin1');
  for (const file of await glob(HOLDS_PATHS, { cwd: folder, absolute: true, followSymbolicLinks: false })) {
    const text = await readFile(file, 'latin1');
    if (text.includes('\0') || !text.includes(asBytes(root))) continue;
    await writeFile(file, text.split(asBytes(root)).join(asBytes(copy)), 'latin1');
  }
}
