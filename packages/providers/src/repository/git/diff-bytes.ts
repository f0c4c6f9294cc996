import { type DiffFile, parseDiff } from '@refute/core';
import { decodeText } from '../../system/files/decode-text.js';

/** The files of a diff whose files may each have an encoding of their own. */
export async function parseDiffBytes(bytes: Uint8Array): Promise<DiffFile[]> {
  const text = await decodeText(bytes, 'The diff').catch(() => undefined);
  return text === undefined ? parseDiff(Buffer.from(bytes).toString()).map(markGarbled) : parseDiff(text);
}

/** Marks a file whose added lines lost characters in decoding. */
export function markGarbled(file: DiffFile): DiffFile {
  const isGarbled = file.hunks.some(({ body }) => /(?:^|\n)\+[^\n\ufffd]*\ufffd/.test(body));
  return isGarbled ? { ...file, incomplete: 'encoding' } : file;
}
