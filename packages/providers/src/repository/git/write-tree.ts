import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { LIMITS } from '@refute/core';
import { type FileTree, readEach } from './file-tree.js';
import { isInside } from './read-attributes.js';
import { isPrivateKey, isSecretPath } from './secret-path.js';

/** Writes a tree's files into an empty folder, less those that are secret or cannot be read. */
export async function writeTree(tree: FileTree, dir: string): Promise<void> {
  const isServed = (path: string): boolean => {
    // On disk, a folder may have been swapped for a link that leads anywhere.
    const folder = join(tree.root, posix.dirname(path));
    return (
      isInside(path) && !isSecretPath(path) && !tree.folders.has(path) && tree.realPath(folder) === folder
    );
  };
  const links: [string, Buffer][] = [];
  for await (const [path, content] of readEach(tree, [...tree.files].filter(isServed), LIMITS.inputBytes)) {
    if ('problem' in content || isPrivateKey(content.bytes.toString('latin1', 0, 8000))) continue;
    const target = join(dir, path);
    mkdirSync(dirname(target), { recursive: true });
    if (content.mode === 'link') links.push([target, content.bytes]);
    else writeFileSync(target, content.bytes, { mode: content.mode === 'executable' ? 0o755 : 0o644 });
  }
  // Last, so that no file is written through one.
  for (const [path, target] of links) symlinkSync(target, path);
}
