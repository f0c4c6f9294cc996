import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Finding, oneLine } from '@refute/core';
import type { GitWorkspace } from './git-workspace.js';
import { within } from './locate.js';

const ABSOLUTE = /^(?:\/|[a-z]:\/|file:)/i;

/**
 * Makes findings' relative paths start from the root. They are taken from the folder that their source
 * names, or else from the one that the workspace was opened in, if the file is there.
 */
export function placeFindings(
  findings: Finding[],
  workspace: GitWorkspace | undefined,
  onNotice?: (message: string) => void,
): Finding[] {
  if (!workspace) return findings;
  const { root, folder = '' } = workspace;
  const exists = (path: string): boolean => existsSync(join(root, path));
  const ambiguous = new Set<string>();

  const placed = findings.map((finding) => {
    const { location, base } = finding;
    const file = location?.file.replaceAll('\\', '/');
    if (!location || !file || ABSOLUTE.test(file)) return finding;
    const stated =
      base === undefined ? undefined : statedFolder(base, root, (start) => exists(posix.join(start, file)));
    const start = stated ?? folder;
    const path = posix.join(start, file);
    if (start === '' || (stated === undefined && !exists(path))) return finding;
    if (stated === undefined && exists(file)) ambiguous.add(path);
    return { ...finding, base: '.', location: { ...location, file: path } };
  });

  if (ambiguous.size > 0) {
    const paths = oneLine([...ambiguous].join(', '), 1000);
    onNotice?.(
      `Some paths fit two files, one in ${folder}/ and one at the root. Checking ${paths}. Run from the root for the others.`,
    );
  }
  return placed;
}

/** The repository's folder that a source's `base` stands for, if that can be told. */
function statedFolder(
  base: string,
  root: string,
  holdsFile: (folder: string) => boolean,
): string | undefined {
  const written = pathOf(base).replaceAll('\\', '/');
  if (!ABSOLUTE.test(written)) return posix.normalize(written).replace(/^\.\/?$|\/$/, '');
  const inside = within(root, written);
  if (inside !== undefined) return inside;
  // A folder of another machine, such as /ci/work/shop/web, ends in the same names as ours.
  const names = written.split('/').filter((name) => name && name !== '..');
  return [...names.map((_, at) => names.slice(at).join('/')), ''].find(holdsFile);
}

function pathOf(base: string): string {
  try {
    return fileURLToPath(base);
  } catch {
    return base;
  }
}
