import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { LIMITS, RefuteError } from '@refute/core';
import { decodeText } from './decode-text.js';

const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path, or give - to read standard input.',
  ENOTDIR: 'does not exist. Check the path, or give - to read standard input.',
  EISDIR: 'is a folder. Give a file.',
  EACCES: 'may not be read. Check its permissions.',
};

const nameOf = (source: string): string => (source === '-' ? 'Standard input' : `"${source}"`);

/** The text of a file, or of standard input for `-`: UTF-8, or UTF-16 with a byte order mark. */
export async function readText(source: string): Promise<string> {
  return decodeText(await readBytes(source), nameOf(source));
}

/** The bytes of a file, or of standard input for `-`. */
export async function readBytes(source: string): Promise<Buffer> {
  const name = nameOf(source);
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
  return Buffer.concat(chunks);
}

function checkSize(name: string, bytes: number): void {
  if (bytes > LIMITS.inputBytes) {
    throw new RefuteError('input', `${name} is over the limit of 64 MiB. Split it into several runs.`);
  }
}
