import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { RefuteError } from '@refute/core';
import type { ProviderSettings } from '../common/provider.js';
import type { HubRepository, RemoteFile } from './hub.js';

const PROGRESS_EVERY_MS = 100;

/**
 * Downloads `file` to `target`, going on from where an earlier run stopped. Two runs at once need no lock:
 * both write the same bytes at the same offsets, so the partial file is always a true start of the whole.
 */
export async function download(
  hub: HubRepository,
  file: string,
  target: string,
  { onProgress, signal }: ProviderSettings,
): Promise<void> {
  const remote = await hub.describe(file);
  const version = createHash('sha256').update(`${remote.etag} ${remote.size}`).digest('hex').slice(0, 12);
  const partial = `${target}.${version}.part`;
  await mkdir(dirname(target), { recursive: true });
  const handle = await open(partial, constants.O_RDWR | constants.O_CREAT);
  let position = (await handle.stat()).size;
  let reportedAt = 0;
  const report = (finished: boolean): void => {
    reportedAt = Date.now();
    onProgress?.({
      label: `Downloading ${basename(file)}`,
      doneBytes: position,
      totalBytes: remote.size,
      finished,
    });
  };

  try {
    report(false);
    if (position < (remote.size ?? Number.POSITIVE_INFINITY)) {
      const response = await hub.read(file, position);
      // A server may ignore the range and send it all.
      if (response.status !== 206) position = 0;
      for await (const chunk of untilBroken(response.body ?? [], file)) {
        for (const start = position; position < start + chunk.length; ) {
          position += (await handle.write(chunk, position - start, undefined, position)).bytesWritten;
        }
        if (Date.now() - reportedAt >= PROGRESS_EVERY_MS) report(false);
      }
    }
    if (position < (remote.size ?? 0)) throw brokeOff(file);
    if (!(await isIntact(handle, remote, signal))) {
      await rm(partial, { force: true });
      throw new RefuteError(
        'model',
        `${file} arrived damaged, and was deleted. Run again to download it anew.`,
      );
    }
  } finally {
    await handle.close();
    report(true);
  }
  await rename(partial, target).catch((error) => {
    // Unless another run finished first.
    if (!existsSync(target)) throw error;
  });
}

async function* untilBroken(
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  file: string,
): AsyncGenerator<Uint8Array> {
  try {
    yield* body;
  } catch (cause) {
    throw brokeOff(file, cause);
  }
}

function brokeOff(file: string, cause?: unknown): RefuteError {
  const message = `The download of ${file} broke off. Run again: it goes on from where it stopped.`;
  return new RefuteError('network', message, { cause });
}

async function isIntact(handle: FileHandle, { etag }: RemoteFile, signal?: AbortSignal): Promise<boolean> {
  // A proxy's sign-in page comes with status 200 and no checksum.
  if (!(await startsAsGguf(handle))) return false;
  if (!/^[0-9a-f]{64}$/.test(etag)) return true;
  const hash = createHash('sha256');
  for await (const chunk of handle.createReadStream({ start: 0, autoClose: false, highWaterMark: 1 << 20 })) {
    signal?.throwIfAborted();
    hash.update(chunk);
  }
  return hash.digest('hex') === etag;
}

export async function startsAsGguf(handle: FileHandle): Promise<boolean> {
  return (await handle.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString('latin1') === 'GGUF';
}
