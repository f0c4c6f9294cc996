import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';
import { replaceFile } from './replace-file.js';

const OPEN_DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/)|proc\/)/;
/** The file's folder is closed to us, or the file is a mount of its own. It may still be writable. */
const CANNOT_BE_REPLACED = new Set<unknown>(['EACCES', 'EPERM', 'EROFS', 'EBUSY']);

function writing(file: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw new RefuteError(
      'input',
      `Cannot write ${file}: ${toRefuteError(error).message}. Choose another place.`,
    );
  }
}

/** Fails now, rather than after the run has been paid for. */
export function prepareFile(file: string): string {
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? file : dirname(file), constants.W_OK);
  });
  return file;
}

/** Saves all of `content`, or leaves the earlier file as it was. A link is followed. */
export function saveFile(file: string, content: string | Uint8Array): void {
  writing(file, () => {
    const existing = statSync(file, { throwIfNoEntry: false });
    const isStream = OPEN_DESCRIPTOR.test(file) || (existing && !existing.isFile());
    const isDanglingLink = !existing && lstatSync(file, { throwIfNoEntry: false });
    if (isStream || isDanglingLink) return writeFileSync(file, content);
    try {
      replaceFile(existing ? realpathSync(file) : file, [content]);
    } catch (error) {
      if (!CANNOT_BE_REPLACED.has((error as NodeJS.ErrnoException).code)) throw error;
      writeFileSync(file, content);
    }
  });
}

/** Whether two paths lead to one file, by any spelling or link. */
export function isSameFile(one: string, other: string): boolean {
  const [first, second] = [one, other].map((path) => (existsSync(path) ? statSync(path) : undefined));
  return Boolean(first?.isFile() && first.dev === second?.dev && first.ino === second.ino);
}
