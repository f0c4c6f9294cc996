import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';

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

export function saveFile(file: string, text: string): void {
  writing(file, () => writeFileSync(file, text));
}
