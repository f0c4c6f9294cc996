import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LIMITS } from '@refute/core';
import { type FileTree, foldersOf, readEach } from './file-tree.js';
import { isInside } from './read-attributes.js';
import { isPrivateKey, isSecretPath } from './secret-path.js';

/** The least that a file takes up. */
const BLOCK_BYTES = 4096;

/** Files that take up more than `room` were not all written. */
export class NoRoomError extends Error {}

/** Writes a tree's files into an empty folder, less those that are secret or cannot be read. */
export async function writeTree(
  tree: FileTree,
  dir: string,
  isWanted: (path: string) => boolean = () => true,
  room: number = Number.POSITIVE_INFINITY,
): Promise<void> {
  const wanted = [...tree.files].filter(isWanted);
  const folders = new Set<string>();
  for (const folder of foldersOf(wanted).keys()) {
    // On disk, a folder may have been swapped for a link that leads anywhere.
    const source = join(tree.root, folder);
    if ((folder && !isInside(folder)) || tree.realPath(source) !== source) continue;
    mkdirSync(join(dir, folder), { recursive: true });
    folders.add(folder || '.');
  }
  const isServed = (path: string): boolean =>
    folders.has(posix.dirname(path)) && isInside(path) && !isSecretPath(path) && !tree.folders.has(path);
  const links: [string, Buffer][] = [];
  let used = 0;
  for await (const [path, content] of readEach(tree, wanted.filter(isServed), LIMITS.inputBytes)) {
    if ('problem' in content || isPrivateKey(content.bytes.toString('latin1', 0, 8000))) continue;
    used += content.bytes.length + BLOCK_BYTES;
    if (used > room) throw new NoRoomError(`The files take up more than ${room} bytes.`);
    const target = join(dir, path);
    if (content.mode === 'link') links.push([target, content.bytes]);
    else writeFileSync(target, content.bytes, { mode: content.mode === 'executable' ? 0o755 : 0o644 });
  }
  // Last, so that no file is written through one.
  for (const [path, target] of links) symlinkSync(target, path);
}
