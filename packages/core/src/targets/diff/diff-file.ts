export interface FileStat {
  /** The new path, or the old one for a deleted file. */
  path: string;
  added: number;
  removed: number;
}

/** A file of the change that no refuter saw. */
export interface OmittedFile extends FileStat {
  /** `size` means that it should have been reviewed and was not, so the run cannot survive. */
  reason: 'lockfile' | 'minified' | 'vendored' | 'generated' | 'binary' | 'ignored' | 'size';
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** The lines below the `@@` header, joined by LF, each opening with `+`, `-`, a space or a backslash. */
  body: string;
}

export interface DiffFile extends FileStat {
  hunks: Hunk[];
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
