import { existsSync } from 'node:fs';
import { RefuteError } from '@refute/core';
import type { ChangeInput, Settings } from '@refute/jobs';
import { readBytes } from '@refute/providers';

function readDiffFile(pr: string): Promise<Uint8Array> {
  const pull = /^#?(\d+)$/.exec(pr)?.[1] ?? /^https:\/\/[\w./-]+\/pull\/\d+/.exec(pr)?.[0];
  if (!pull || existsSync(pr)) return readBytes(pr);
  throw new RefuteError(
    'input',
    `--pr takes a diff, and the file ${pr} does not exist. For a pull request, run: gh pr diff ${pull} | refute review --pr -`,
  );
}

/** The change that the flags or a revision name, if they name one. */
export async function readChangeInput(
  { pr, base, staged }: Settings,
  revision?: string,
): Promise<ChangeInput | undefined> {
  const names = Object.entries({
    '--pr': pr,
    '--base': base,
    '--staged': staged,
    'a commit or range': revision,
  });
  const given = names.flatMap(([name, value]) => (value === undefined ? [] : name));
  if (given.length > 1)
    throw new RefuteError('input', `Name the change in one way, not with both ${given[0]} and ${given[1]}.`);
  if (revision?.trim() === '')
    throw new RefuteError('input', 'The commit is empty. Name one, or leave it out.');
  if (pr !== undefined) return { diff: await readDiffFile(pr) };
  if (base !== undefined) return { base };
  if (revision !== undefined) return { revision };
  return staged ? { staged } : undefined;
}

export function requireOneStandardInput(files: Array<string | undefined>): void {
  if (files.filter((file) => file === '-').length > 1)
    throw new RefuteError('input', 'Only one input can be -, standard input. Put the other in a file.');
}
