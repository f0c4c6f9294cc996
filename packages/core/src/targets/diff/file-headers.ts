import { clip } from '../../text.js';
import type { DiffFile } from './diff-file.js';
import { gitHeaderPath, gitPath, labelName, NO_FILE, plainPath, unquote } from './paths.js';

/** The part of a diff that is about one file. */
export interface Section {
  file: DiffFile;
  /** What opened it. `svn` stands for every tool that writes `Index:`. */
  tool: 'git' | 'merge' | 'svn' | 'bzr' | 'plain';
  /** Whether its `---` and `+++` lines have been read, so that hunks may follow. */
  labelled?: boolean;
  /** Whether those lines ended in CRLF, so that a CR in its hunks is not content. */
  crlf?: boolean;
}

export function newFile(path: string, rest?: Partial<DiffFile>): DiffFile {
  return { path, added: 0, removed: 0, hunks: [], ...rest };
}

export function addNote(file: DiffFile, note: string): void {
  file.notes ??= [];
  file.notes.push(clip(note, 500));
}

/** The section that a line opens, if it opens one. */
export function openSection(line: string): Section | undefined {
  if (line.startsWith('diff --git ')) return { tool: 'git', file: newFile(gitHeaderPath(line.slice(11))) };
  const merged = /^diff --(?:cc|combined) (.+)/s.exec(line)?.[1];
  if (merged) return { tool: 'merge', file: newFile(unquote(merged)) };
  const bzr = /^=== (added|removed|modified|renamed|kind changed) (\w+) '(.+)'(?: \((.+)\))?$/.exec(
    line.slice(0, 2000),
  );
  if (!bzr || (bzr[2] === 'directory' && bzr[1] !== 'renamed')) return undefined;
  const [oldPath = '', path] = (bzr[3] ?? '').split("' => '");
  const file = path ? newFile(path, { status: 'renamed', oldPath }) : newFile(oldPath);
  if (bzr[1] === 'added' || bzr[1] === 'removed') file.status = bzr[1] === 'added' ? 'added' : 'deleted';
  if (bzr[4]) addNote(file, bzr[4]);
  return { tool: 'bzr', file };
}

/** Takes in a line between a section's opening and its hunks. False if the line is not a header. */
export function readHeader(line: string, file: DiffFile): boolean {
  const [, verb, side, name = ''] = /^(rename|copy) (from|to|old|new) (.+)/s.exec(line) ?? [];
  if (verb) {
    file.status = verb === 'copy' ? 'copied' : 'renamed';
    file[side === 'from' || side === 'old' ? 'oldPath' : 'path'] = unquote(name);
  } else if (/^((new|deleted) file |old |new )?mode \d|^=== target /.test(line)) {
    if (line.includes(' file mode ')) file.status = line.startsWith('new') ? 'added' : 'deleted';
    addNote(file, line);
  } else if (
    /^(Binary files? |GIT binary patch|Cannot display: |\(Binary files differ|Files .* differ$)/.test(line)
  ) {
    file.hidden = 'binary';
  } else return /^(index |(dis)?similarity index )/.test(line);
  return true;
}

/** Takes in the text after `--- ` and `+++ `. */
export function readLabels({ file, tool }: Section, oldLabel: string, newLabel: string): void {
  const oldName = labelName(oldLabel);
  const newName = labelName(newLabel);
  const absent = /\(nonexistent\)$|\s(1970-01-01|1969-12-31) \d\d:[03]0:00/;
  if (newName === NO_FILE || absent.test(newLabel)) {
    // Some build systems date every file to 1970.
    if (!absent.test(oldLabel)) file.status ??= 'deleted';
  } else if (oldName === NO_FILE || absent.test(oldLabel)) file.status ??= 'added';
  if (tool === 'git') {
    if (!file.status) file.path = gitPath(oldName, newName);
  } else if (tool === 'plain' || tool === 'svn') {
    const path = plainPath(oldName, newName, file.status === 'deleted');
    // CVS leaves the folder out of these lines.
    if (!file.path.endsWith(`/${path}`)) file.path = path;
  }
}

/** A file that one line reports on its own, without showing the change. */
export function mentionedFile(line: string): DiffFile | undefined {
  if (line.length > 4000) return undefined;
  const only = /^Only in (.+?): (.+)/.exec(line);
  if (only) return newFile(`${only[1]?.replace(/\/$/, '')}/${only[2]}`, { hidden: 'no-content' });
  const differ = /^(Binary files|Files|Symbolic links) (?:Binary files )?(.+) differ$/.exec(line);
  if (differ) {
    const names = (differ[2] ?? '').split(' and ');
    const half = names.length >> 1;
    const [oldName = '', newName = ''] = [names.slice(0, half), names.slice(half)].map((words) =>
      labelName(words.join(' and ')),
    );
    const hidden = differ[1] === 'Binary files' ? 'binary' : 'no-content';
    return newFile(plainPath(oldName, newName, newName === NO_FILE), { hidden });
  }
  const binary = /^Binary file (.+) has changed$/.exec(line)?.[1];
  if (binary) return newFile(binary, { hidden: 'binary' });
  const unshown = /^(?:\* Unmerged path (.+)|File .+? is a .+? while file (.+) is a )/.exec(
    line.slice(0, 600),
  );
  if (unshown) return newFile(unshown[1] ?? unshown[2] ?? '', { hidden: 'no-content' });
  const submodule = /^Submodule (.+) (?:[\da-f]{4,64}\.{2,3}[\da-f]{4,64}|contains \w+ content)/.exec(line);
  return submodule ? newFile(submodule[1] ?? '', { notes: [clip(line, 500)] }) : undefined;
}
