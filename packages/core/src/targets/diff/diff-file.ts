export interface FileStat {
  /** The new path, or the old one for a deleted file. */
  path: string;
  added: number;
  removed: number;
}

/** Reasons to leave a file out that do not keep a run from passing. */
type SkipReason =
  | 'lockfile'
  | 'minified'
  | 'vendored'
  | 'generated'
  | 'binary'
  | 'ignored'
  /** Its name or its content says that it holds credentials. */
  | 'secret'
  /** A git filter keeps it encrypted. */
  | 'encrypted'
  /** A huge file that is not named like source. */
  | 'data';

/** Why source may be left unread, and what the user can do about it. */
const UNREAD = {
  size: 'The diff is too large to review whole. Raise the limit on parts or their size, or ignore some files.',
  'no-content': 'The diff names files without showing them. Make it with diff -ruN, or ignore them.',
  'not-text': 'Source files show as binary. Save them as UTF-8 with no NUL byte, or ignore them.',
  encoding:
    'Changed lines are not UTF-8, so some characters were not read. Save the files as UTF-8, or ignore them.',
  lfs: 'The change shows only Git LFS pointers for files that may be text. Check them by hand, or ignore them.',
  filtered:
    'Files that a git filter rewrites were not sent, since it may encrypt them. Stage them and review that, or ignore them.',
  submodule: 'A submodule has edits that the diff does not show. Review them inside it, or ignore it.',
  'secret-name': 'Code is named like a file of credentials, so it was not sent. Rename it, or ignore it.',
  unreadable: 'Some files cannot be read. Check their permissions, or ignore them.',
} as const;

/** A file of the change that no refuter saw, or not all of it. */
export interface OmittedFile extends FileStat {
  reason: SkipReason | keyof typeof UNREAD;
}

/** Whether it should have been reviewed and was not. The bug may be in it, so the run cannot survive. */
export const isUnread = ({ reason }: OmittedFile): boolean => Object.hasOwn(UNREAD, reason);

/** The cause and the cure for each kind of unread file among these. */
export function explainUnread(omitted: readonly OmittedFile[]): string[] {
  const reasons = new Set<string>(omitted.map(({ reason }) => reason));
  return Object.entries(UNREAD).flatMap(([reason, words]) => (reasons.has(reason) ? words : []));
}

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
  hidden?: OmittedFile['reason'];
  /** Why its hunks, which are reviewed, are not all that changed in it. */
  incomplete?: OmittedFile['reason'];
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
