import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Keeps git from writing shared index files into the repository. */
export const WHOLE_INDEX = ['-c', 'core.splitIndex=false'];

/** Runs `work` with a path for `GIT_INDEX_FILE`, so that the user's index stays as it is. */
export async function withScratchIndex<T>(work: (index: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'refute-index-'));
  try {
    return await work(join(folder, 'index'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
