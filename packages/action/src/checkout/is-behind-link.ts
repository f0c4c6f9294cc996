import { lstatSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/** A pull request could commit a link on the way to a path, to have some other file read or overwritten. */
export function isBehindLink(absolute: string, workspace: string): boolean {
  for (let path = absolute; path.startsWith(workspace + sep); path = dirname(path)) {
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  }
  return false;
}
