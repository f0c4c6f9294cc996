import { parse } from 'node:path';
import { LENSES, type Lens, parseLens, pickLenses } from '@refute/core';
import { readText } from '../system/files/read-text.js';

export interface LensFlags {
  refuters?: number;
  lenses?: string[];
  lensFile?: string[];
}

/** The built-in lenses that the flags pick, then the user's own, which replace built-in ones of the same id. */
export async function chooseLenses(
  { refuters, lenses, lensFile = [] }: LensFlags,
  onNotice: (message: string) => void,
): Promise<Lens[]> {
  const own = await Promise.all(
    lensFile.map(async (file) => parseLens(parse(file).name, await readText(file))),
  );
  const available = lenses ? pickLenses(lenses, [...own, ...LENSES]) : LENSES;
  const picked = pickLenses(refuters ?? lenses?.length, available);
  if (refuters !== undefined && refuters > available.length) {
    onNotice(
      `There are only ${available.length} lenses, and one repeated would count twice: the number of refuters is capped at ${available.length}.`,
    );
  }
  return [...picked.filter(({ id }) => !own.some((lens) => lens.id === id)), ...own];
}
