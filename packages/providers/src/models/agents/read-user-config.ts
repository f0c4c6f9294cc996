import { readFile } from 'node:fs/promises';
import { RefuteError } from '@refute/core';
import { decodeText } from '../../system/files/decode-text.js';

/**
 * A program's own settings; none if the file is absent. One that cannot be read is an error, since it may
 * say where the user's code is allowed to go.
 */
export async function readUserConfig<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return new Uint8Array();
      throw error;
    });
    return parse(await decodeText(bytes, path));
  } catch (error) {
    if (error instanceof RefuteError) throw error;
    // A parser's message quotes the file, which may hold a key.
    const { code = 'not in the form that its program expects' } = error as NodeJS.ErrnoException;
    throw new RefuteError('input', `${path} cannot be read (${code}).`);
  }
}
