import { formatDiff } from '@refute/core';
import { type ChangeOptions, readChange } from './read-change.js';

/** The working tree, untracked files too, against its merge base with `ref`. Empty when nothing changed. */
export async function diffAgainstBase(ref: string, options: Omit<ChangeOptions, 'ignore'>): Promise<string> {
  const { files } = await readChange({ kind: 'base', base: ref }, options);
  // A notice has named these.
  return formatDiff(files.filter(({ hidden }) => hidden !== 'secret' && hidden !== 'encrypted'));
}
