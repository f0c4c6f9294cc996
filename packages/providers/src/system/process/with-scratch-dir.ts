import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RefuteError } from '@refute/core';

/** Lends an empty private folder, which is removed when `use` settles or this process is ended. */
export async function withScratchDir<T>(use: (dir: string) => Promise<T>): Promise<T> {
  const { onExit } = await import('signal-exit');
  const dir = await mkdtemp(join(tmpdir(), 'refute-')).catch((cause: NodeJS.ErrnoException) => {
    const message = `Cannot make a folder in ${tmpdir()} (${cause.code}). Set TMPDIR to one that is writable.`;
    throw new RefuteError('input', message, { cause });
  });
  const remove = (): void => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  // Last, so that the programs that work in it are ended first.
  const forgetExit = onExit(remove, { alwaysLast: true });
  try {
    return await use(dir);
  } finally {
    forgetExit();
    remove();
  }
}
