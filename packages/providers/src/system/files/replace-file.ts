import { randomUUID } from 'node:crypto';
import { appendFileSync, renameSync, rmSync } from 'node:fs';

/** Writes beside the file and renames, so that no reader and no crash ever sees half of it. */
export function replaceFile(path: string, blocks: Iterable<string>): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    for (const block of blocks) appendFileSync(draft, block);
    renameSync(draft, path);
  } catch (thrown) {
    rmSync(draft, { force: true });
    throw thrown;
  }
}
