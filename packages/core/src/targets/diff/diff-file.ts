export interface FileStat {
  /** The new path, or the old one for a deleted file. */
  path: string;
  added: number;
  removed: number;
}

/** A file of the change that no refuter saw. */
export interface OmittedFile extends FileStat {
  /**
   * `size` means that it did not fit.
   * `no-content` means that the diff names it without showing it, as `Only in` does.
   */
  reason: 'lockfile' | 'minified' | 'vendored' | 'generated' | 'binary' | 'ignored' | 'no-content' | 'size';
}

/** Whether it should have been reviewed and was not. The bug may be in it, so the run cannot survive. */
export const isUnread = ({ reason }: OmittedFile): boolean => reason === 'size' || reason === 'no-content';

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** What follows the `@@` header: usually the enclosing function. */
  heading?: string;
  /** The lines below the `@@` header, joined by LF, each opening with `+`, `-`, a space or a backslash. */
  body: string;
}

export interface DiffFile extends FileStat {
  hunks: Hunk[];
  status?: 'added' | 'deleted' | 'renamed' | 'copied';
  /** Where a renamed or copied file came from. */
  oldPath?: string;
  /** Changes that are not lines, such as `new mode 100755`. */
  notes?: string[];
  /** Why the diff does not show what changed in it. */
  hidden?: 'binary' | 'no-content';
}

export interface DiffLine {
  kind: 'added' | 'removed' | 'context';
  /** Counted in the old file for a removed line, otherwise in the new one. */
  line: number;
  /** Without its marker. */
  text: string;
}

export function hunkLines({ oldStart, newStart, body }: Hunk): DiffLine[] {
  const lines: DiffLine[] = [];
  let oldLine = oldStart;
  let newLine = newStart;
  for (const row of body.split('\n')) {
    const text = row.slice(1);
    if (row.startsWith('+')) lines.push({ kind: 'added', line: newLine++, text });
    else if (row.startsWith('-')) lines.push({ kind: 'removed', line: oldLine++, text });
    else if (!row.startsWith('\\')) {
      lines.push({ kind: 'context', line: newLine++, text });
      oldLine++;
    }
  }
  return lines;
}
