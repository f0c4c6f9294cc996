import { type DiffFile, oneLine } from '@refute/core';
import { isTeamFile } from './house-rules.js';

/** Warns that a change edits the files that decide how it is reviewed. */
export function warnOfTouchedTeamFiles(
  files: readonly DiffFile[],
  onNotice?: (message: string) => void,
): void {
  const touched = new Set(files.flatMap(({ path, oldPath = path }) => [path, oldPath]).filter(isTeamFile));
  if (touched.size > 0)
    onNotice?.(
      `This change touches ${oneLine([...touched].join(', '), 500)}, and so has a say in how it is reviewed.`,
    );
}
