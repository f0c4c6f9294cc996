import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { oneLine, RefuteError } from '@refute/core';
import type { FileTree } from './file-tree.js';
import { isSecretPath } from './secret-path.js';

export const SECRET = 'may hold secrets, so it is never read';
const OUTSIDE = 'is outside the repository';
const MISSING = 'does not exist in the repository';

type Destination = { path: string } | { reason: string };

export function refusal(path: string, reason: string): RefuteError {
  return new RefuteError('input', `${oneLine(path, 200) || '.'} ${reason}.`);
}

/**
 * The file or folder of the tree that a path leads to, with links followed. A relative path is tried from
 * the root and then from `start`, the folder that a scanner may have run in.
 */
export function locate(spelled: string, tree: FileTree, start: string = tree.root): string {
  const { root } = tree;
  const folders = [...new Set([root, start])];
  const candidates = spellings(spelled).flatMap((path) => folders.map((folder) => resolve(folder, path)));
  const reasons: string[] = [];
  for (const candidate of new Set(candidates)) {
    const destination = follow(candidate, tree);
    if ('path' in destination) return destination.path;
    reasons.push(destination.reason);
  }
  throw refusal(spelled, reasons.find((reason) => reason !== MISSING) ?? MISSING);
}

function spellings(spelled: string): string[] {
  const tidy = spelled.trim().replaceAll('\\', '/');
  // Models ask for the root as `/`.
  if (tidy === '/') return [''];
  if (!/^file:/i.test(tidy)) return [...new Set([spelled, tidy])];
  try {
    return [fileURLToPath(tidy)];
  } catch {
    throw refusal(spelled, OUTSIDE);
  }
}

function follow(absolute: string, tree: FileTree): Destination {
  const { root } = tree;
  const written = within(root, absolute);
  if (written !== undefined && isSecretPath(written)) return { reason: SECRET };
  // On Windows, merely resolving \\host\share would contact that host.
  if (written === undefined && absolute.startsWith('\\\\')) return { reason: OUTSIDE };
  // A path that looks outside may still lead in, where the root is reached through a link.
  const real = tree.realPath(absolute);
  if (real === undefined) return { reason: written === undefined ? OUTSIDE : whyMissing(written, tree) };
  const path = within(root, real);
  if (path === undefined)
    return { reason: written === undefined ? OUTSIDE : 'leads outside the repository by a link' };
  if (isSecretPath(path)) return { reason: SECRET };
  // On macOS git composes accents that the disk may hold apart.
  const known = [path, path.normalize()].find((form) => tree.files.has(form) || tree.folders.has(form));
  return known === undefined
    ? { reason: 'is ignored by git, or belongs to another repository' }
    : { path: known };
}

function whyMissing(path: string, { unfetched }: FileTree): string {
  const submodule = unfetched.find((folder) => path.startsWith(`${folder}/`));
  return submodule
    ? `is in the submodule ${submodule}, which is not fetched. Run git submodule update --init`
    : MISSING;
}

/** The path from the root, or undefined for one outside it. */
export function within(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
