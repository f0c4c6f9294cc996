import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';
import type { Environment } from '../../system/environment.js';
import { cacheFolder } from '../../system/files/user-folders.js';

const realPlace = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPlace(dirname(path)), basename(path));

/** Writes a patch to the file that the user named or, failing that, somewhere outside their repository. */
export async function savePatch(
  patch: Buffer,
  { root, env, patchFile }: { root: string; env: Environment; patchFile?: string },
): Promise<string> {
  const name = `refute-${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 8)}.patch`;
  const outside = [join(cacheFolder(env), 'patches', name), join(tmpdir(), name)].filter(
    (file) => !realPlace(file).startsWith(root + sep),
  );
  let reason = 'the cache and TMPDIR are both inside the repository';
  for (const file of patchFile ? [resolve(patchFile), ...outside] : outside) {
    try {
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, patch, { mode: 0o600 });
      return file;
    } catch (error) {
      reason = toRefuteError(error).message;
    }
  }
  throw new RefuteError('input', `The patch could not be saved: ${reason}. It is in the report.`);
}
