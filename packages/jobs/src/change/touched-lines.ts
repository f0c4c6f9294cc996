import { type DiffFile, hunkLines, type Location } from '@refute/core';

/** The lines that a change added, and those on either side of what it removed. */
function touchedLines({ hunks }: DiffFile): Set<number> {
  const touched = new Set<number>();
  for (const hunk of hunks) {
    let next = hunk.newStart;
    const lines = hunkLines(hunk);
    for (const [index, { kind, line }] of lines.entries()) {
      if (kind !== 'removed') next = line + 1;
      if (kind === 'added') touched.add(line);
      const endsRemoval = kind === 'removed' && (lines[index + 1]?.kind ?? 'context') === 'context';
      if (endsRemoval) touched.add(next - 1).add(next);
    }
  }
  return touched;
}

/** Tells the places that a change touched. One with no line counts if its file changed. */
export function touchedBy(files: DiffFile[]): (location: Location) => boolean {
  const byPath = new Map(files.map((file) => [file.path, { file, lines: touchedLines(file) }]));
  return (location) => {
    const changed = byPath.get(location.file);
    if (!changed) return false;
    return location.line === null || changed.file.hunks.length === 0 || changed.lines.has(location.line);
  };
}
