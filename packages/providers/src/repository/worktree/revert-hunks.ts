import { type Hunk, hunkLines } from '@refute/core';

const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

/** `after`, with these hunks of a diff that has no context lines put back as they were in `before`. */
export function revertHunks(before: Buffer, after: Buffer, hunks: readonly Hunk[]): Buffer {
  const oldLines = linesOf(before);
  const newLines = linesOf(after);
  const pieces: string[][] = [];
  let next = 0;
  for (const hunk of [...hunks].sort((a, b) => a.oldStart + a.newStart - b.oldStart - b.newStart)) {
    const lines = hunkLines(hunk);
    const added = lines.filter(({ kind }) => kind === 'added').length;
    // A side with no lines names the line before it.
    const start = added > 0 ? hunk.newStart - 1 : hunk.newStart;
    const removed = lines
      .filter(({ kind }) => kind === 'removed')
      .map(({ line }) => oldLines[line - 1] ?? '');
    pieces.push(newLines.slice(next, start), removed);
    next = start + added;
  }
  return Buffer.from([...pieces, newLines.slice(next)].flat().join(''), 'latin1');
}
