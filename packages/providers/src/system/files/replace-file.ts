import { randomUUID } from 'node:crypto';
import { appendFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { canSetOwner, setPermissions } from './permissions.js';

/** Writes beside the file and renames, so that no reader and no crash ever sees half of it. */
export function replaceFile(path: string, blocks: Iterable<string | Uint8Array>): void {
  const draft = join(dirname(path), `.refute-${randomUUID()}.tmp`);
  const earlier = statSync(path, { throwIfNoEntry: false });
  try {
    writeFileSync(draft, '', { mode: earlier?.mode });
    for (const block of blocks) appendFileSync(draft, block);
    if (earlier && canSetOwner(earlier)) setPermissions(draft, earlier);
    renameSync(draft, path);
  } catch (thrown) {
    rmSync(draft, { force: true });
    throw thrown;
  }
}
