import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { LIMITS, RefuteError } from '@refute/core';

const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path, or give - to read standard input.',
  ENOTDIR: 'does not exist. Check the path, or give - to read standard input.',
  EISDIR: 'is a folder. Give a file.',
  EACCES: 'may not be read. Check its permissions.',
};

/** The text of a file, or of standard input for `-`. A byte order mark chooses UTF-8 or UTF-16. */
export async function readText(source: string): Promise<string> {
  const name = source === '-' ? 'Standard input' : `"${source}"`;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (source !== '-') checkSize(name, (await stat(source)).size);
    // A pipe has no size to ask for, so it is counted as it comes.
    for await (const chunk of source === '-'
      ? process.stdin
      : createReadStream(source, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      checkSize(name, size);
      chunks.push(chunk);
    }
  } catch (cause) {
    if (cause instanceof RefuteError) throw cause;
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new RefuteError('input', `${name} ${PROBLEMS[code] ?? `could not be read: ${message}`}`, { cause });
  }
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  return legacyHookDecode(Buffer.concat(chunks), 'utf-8');
}

function checkSize(name: string, bytes: number): void {
  if (bytes > LIMITS.inputBytes) {
    throw new RefuteError('input', `${name} is over the limit of 64 MiB. Split it into several runs.`);
  }
}
