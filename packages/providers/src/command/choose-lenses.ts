import { parse } from 'node:path';
import { LENSES, type Lens, parseLens, pickLenses } from '@refute/core';
import { readText } from '../system/files/read-text.js';

export interface LensFlags {
  refuters?: number;
  lenses?: string[];
  lensFile?: string[];
}

export interface LensSources {
  builtIn?: readonly Lens[];
  /** A repository's lenses. They count as the user's own, unless `lenses` names which to use. */
  team?: readonly Lens[];
}

/** The built-in lenses that the flags pick, then the user's own, which replace built-in ones of the same id. */
export async function chooseLenses(
  { refuters, lenses, lensFile = [] }: LensFlags,
  onNotice: (message: string) => void,
  { builtIn = LENSES, team = [] }: LensSources = {},
): Promise<Lens[]> {
  const fromFiles = await Promise.all(
    lensFile.map(async (file) => parseLens(parse(file).name, await readText(file))),
  );
  const added = lenses ? fromFiles : [...team, ...fromFiles];
  const own = [...new Map(added.map((lens) => [lens.id, lens])).values()];
  const available = lenses ? pickLenses(lenses, [...own, ...team, ...builtIn]) : builtIn;
  const picked = pickLenses(refuters ?? lenses?.length, available);
  if (refuters !== undefined && refuters > available.length) {
    onNotice(
      `There are only ${available.length} lenses, and one repeated would count twice: the number of refuters is capped at ${available.length}.`,
    );
  }
  return [...picked.filter(({ id }) => !own.some((lens) => lens.id === id)), ...own];
}
