import { type DiffFile, isNotebook, oneLine, screenFile, withoutOutputs } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { maskFile } from '../secrets/mask-secrets.js';
import type { FileTree } from './file-tree.js';
import type { Sides } from './reveal-text.js';
import { sourceText } from './source-text.js';

interface ScreenOptions {
  env?: Environment;
  onNotice?: (message: string) => void;
}

/** Git never read such a file, so it has neither lines nor a mode. */
export const isUntrackedSecret = ({ hidden, status, notes, added }: DiffFile): boolean =>
  hidden === 'secret' && status === 'added' && !notes && added === 0;

/** A change's files as a model may see them. It warns of what the user would not expect. */
export async function screenChange(
  files: DiffFile[],
  sides: Sides | undefined,
  { env, onNotice }: ScreenOptions,
): Promise<DiffFile[]> {
  const screened: DiffFile[] = [];
  for (const file of files) {
    const shown = sides && isNotebook(file.path) ? await withoutKnownOutputs(file, sides) : file;
    screened.push(await maskFile(screenFile(shown), env));
  }

  const warn = (problem: string, applies: (file: DiffFile) => boolean): void => {
    const paths = screened.filter(applies).map(({ path }) => path);
    if (paths.length > 0) onNotice?.(`${problem}: ${oneLine(paths.join(', '), 1000)}`);
  };
  warn('Not reviewed, being untracked files that may hold secrets', isUntrackedSecret);
  warn(
    'The change adds files that may hold secrets, which were not sent. Check that they belong in git',
    (file) => file.hidden === 'secret' && file.status === 'added' && !isUntrackedSecret(file),
  );
  warn('Not UTF-8, so some characters are not read', ({ incomplete }) => incomplete === 'encoding');
  return screened;
}

async function withoutKnownOutputs(file: DiffFile, sides: Sides): Promise<DiffFile> {
  const { path, oldPath = path, status } = file;
  // A new or deleted notebook is all in its one hunk.
  if (status === 'added' || status === 'deleted' || file.hunks.length === 0) return file;
  const before = await textAt(await sides.before(), oldPath);
  const after = await textAt(await sides.after(), path);
  // A filter, or a checkout that has moved on, puts the lines elsewhere than the diff says.
  const fits = (text: string | undefined, without: string, start: 'oldStart' | 'newStart'): boolean => {
    const lines = text?.split(/\r?\n/) ?? [];
    return file.hunks.every((hunk) => {
      const rows = hunk.body.split(/\r?\n/).filter((row) => row[0] !== without && row[0] !== '\\');
      return rows.every((row, at) => lines[hunk[start] - 1 + at] === row.slice(1).replace(/\r$/, ''));
    });
  };
  return fits(before, '+', 'oldStart') && fits(after, '-', 'newStart')
    ? withoutOutputs(file, { before, after })
    : file;
}

async function textAt(tree: FileTree, path: string): Promise<string | undefined> {
  const [content] = tree.files.has(path) ? await tree.read([path]) : [];
  return content && 'bytes' in content ? sourceText(content.bytes) : undefined;
}
