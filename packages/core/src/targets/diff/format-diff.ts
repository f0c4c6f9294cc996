import type { DiffFile, Hunk } from './diff-file.js';
import { NO_FILE, quote } from './paths.js';

/** One file as git would write it, whatever wrote it first. */
export function formatFile(file: DiffFile): string {
  return formatHeader(file) + file.hunks.map(formatHunk).join('');
}

/** Files as git would write them. */
export const formatDiff = (files: readonly DiffFile[]): string => files.map(formatFile).join('');

export function formatHeader({ path, oldPath = path, status, notes = [], hidden, hunks }: DiffFile): string {
  const oldName = quote(`a/${oldPath}`);
  const newName = quote(`b/${path}`);
  const lines = [`diff --git ${oldName} ${newName}`].concat(notes);
  if (oldPath !== path) {
    const verb = status === 'copied' ? 'copy' : 'rename';
    lines.push(`${verb} from ${quote(oldPath)}`, `${verb} to ${quote(path)}`);
  }
  if (hunks.length) {
    lines.push(
      `--- ${status === 'added' ? NO_FILE : oldName}`,
      `+++ ${status === 'deleted' ? NO_FILE : newName}`,
    );
  } else if (hidden === 'binary') lines.push('Binary files differ');
  else if (lines.length === 1) lines.push(`(${status ?? 'changed'}; no lines are shown)`);
  return `${lines.join('\n')}\n`;
}

export function formatHunk(hunk: Hunk): string {
  const { oldStart, newStart, heading, body } = hunk;
  const [oldLines, newLines] = countSides(hunk);
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@${heading ? ` ${heading}` : ''}\n${body}\n`;
}

/** How many lines of the old file and of the new one a hunk spans. */
export function countSides({ body }: Hunk): [number, number] {
  let oldLines = 0;
  let newLines = 0;
  for (let at = 0; at < body.length; at = body.indexOf('\n', at) + 1 || body.length) {
    const marker = body[at];
    if (marker === ' ' || marker === '-') oldLines++;
    if (marker === ' ' || marker === '+') newLines++;
  }
  return [oldLines, newLines];
}
