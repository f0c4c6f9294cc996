import { RefuteError } from '@refute/core';

/** The text of UTF-8 bytes, or of UTF-16 with a byte order mark. `name` opens the error for anything else. */
export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const problem = `${name} is not valid ${encoding.toUpperCase()}: it is in another encoding, or damaged.`;
    throw new RefuteError('input', `${problem} Save it as UTF-8.`, { cause });
  }
}
