import { formatDiff } from '@refute/core';
import { type ChangeOptions, readChange } from './read-change.js';
import { isUntrackedSecret } from './screen-change.js';

/** The working tree, untracked files too, against its merge base with `ref`. Empty when nothing changed. */
export async function diffAgainstBase(ref: string, options: Omit<ChangeOptions, 'ignore'>): Promise<string> {
  const { files } = await readChange({ kind: 'base', base: ref }, options);
  const named = files.filter((file) => !isUntrackedSecret(file));
  // A diff's text has one way to say that it does not show a file.
  return formatDiff(named.map((file) => (file.hidden ? { ...file, hidden: 'binary' } : file)));
}
