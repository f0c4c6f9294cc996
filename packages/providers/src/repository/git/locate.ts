import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { oneLine, RefuteError } from '@refute/core';
import type { FileIndex } from './file-index.js';
import { isSecretPath } from './secret-path.js';

export const SECRET = 'may hold secrets, so it is never read';
const OUTSIDE = 'is outside the repository';
const MISSING = 'does not exist in the repository';

type Place = { path: string } | { reason: string };

export function refusal(path: string, reason: string): RefuteError {
  return new RefuteError('input', `${oneLine(path, 200) || '.'} ${reason}.`);
}

/**
 * The file or folder of the index that a path leads to, with links followed. A relative path is tried from
 * the root and then from `start`, the folder that a scanner may have run in.
 */
export async function locate(
  spelled: string,
  root: string,
  start: string,
  index: FileIndex,
): Promise<string> {
  const candidates = spellings(spelled).flatMap((path) => [resolve(root, path), resolve(start, path)]);
  const reasons: string[] = [];
  for (const candidate of new Set(candidates)) {
    const place = follow(candidate, root, index);
    if ('path' in place) return place.path;
    reasons.push(place.reason);
  }
  throw refusal(spelled, reasons.find((reason) => reason !== MISSING) ?? MISSING);
}

function spellings(spelled: string): string[] {
  const tidy = spelled.trim().replaceAll('\\', '/');
  // Models ask for the root as `/`.
  if (tidy === '/') return [''];
  if (!/^file:/i.test(tidy)) return [spelled, tidy];
  try {
    return [fileURLToPath(tidy)];
  } catch {
    throw refusal(spelled, OUTSIDE);
  }
}

function follow(absolute: string, root: string, index: FileIndex): Place {
  const written = within(root, absolute);
  if (written !== undefined && isSecretPath(written)) return { reason: SECRET };
  // On Windows, merely resolving \\host\share would contact that host.
  if (written === undefined && absolute.startsWith('\\\\')) return { reason: OUTSIDE };
  // A path that looks outside may still lead in, where the root is reached through a link.
  const real = realPath(absolute);
  if (real === undefined) return { reason: written === undefined ? OUTSIDE : MISSING };
  const path = within(root, real);
  if (path === undefined)
    return { reason: written === undefined ? OUTSIDE : 'leads outside the repository by a link' };
  if (isSecretPath(path)) return { reason: SECRET };
  // On macOS git composes accents that the disk may hold apart.
  const known = [path, path.normalize()].find((form) => index.files.has(form) || index.folders.has(form));
  return known === undefined ? { reason: 'is ignored by git, or belongs to a submodule' } : { path: known };
}

function realPath(absolute: string): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch {
    return undefined;
  }
}

function within(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute).replaceAll(sep, '/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}
