import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RefuteError } from '@refute/core';
import { removeFolder } from '../files/remove-folder.js';

/** Runs `use` in a temporary folder, then deletes it, even when this process is ended. */
export async function withScratchDir<T>(
  use: (dir: string) => Promise<T>,
  parent: string = tmpdir(),
): Promise<T> {
  const { onExit } = await import('signal-exit');
  const dir = await mkdtemp(join(parent, 'refute-')).catch((cause: NodeJS.ErrnoException) => {
    const message = `Cannot make a folder in ${parent} (${cause.code}). Set TMPDIR to one that is writable.`;
    throw new RefuteError('input', message, { cause });
  });
  const remove = (): void => {
    try {
      removeFolder(dir);
    } catch {
      // Another user's files, from a container for one, must not turn finished work into a failure.
    }
  };
  // Last, so that the programs that work in it are ended first.
  const forgetExit = onExit(remove, { alwaysLast: true });
  try {
    return await use(dir);
  } finally {
    forgetExit();
    remove();
  }
}
