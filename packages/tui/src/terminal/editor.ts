import { realpathSync, statSync } from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { type Location, RefuteError } from '@refute/core';

/** How editors take a line, where it is not as `+LINE FILE`. */
const LINE_ARGUMENTS: Array<[RegExp, (file: string, line: number) => string[]]> = [
  [/^(?:code|code-insiders|codium|cursor|windsurf)$/, (file, line) => ['--goto', `${file}:${line}`]],
  [/^(?:subl|zed|hx|helix)$/, (file, line) => [`${file}:${line}`]],
  [/^(?:idea|webstorm|pycharm|goland|kate|mate)$/, (file, line) => ['--line', String(line), file]],
];

/** A report may come from anyone, so it can name only a file inside the root. An absolute path is never an option. */
function fileInside(root: string, file: string): string {
  try {
    const path = realpathSync(resolve(root, file));
    if (path.startsWith(realpathSync(root) + sep) && statSync(path).isFile()) return path;
  } catch {
    // A file that is missing gets the same answer.
  }
  throw new RefuteError('input', `This repository has no file ${file}.`);
}

/** The program and arguments that open a place in the user's editor. */
export function editorCommand({ file, line }: Location, root: string): [string, ...string[]] {
  const editor = process.env.VISUAL?.trim() || process.env.EDITOR?.trim();
  if (!editor) throw new RefuteError('input', 'Set VISUAL or EDITOR to open a file.');
  const path = fileInside(root, file);
  const names = editor.split(/[\s"']+/).map((word) => basename(word));
  const known = LINE_ARGUMENTS.find(([pattern]) => names.some((name) => pattern.test(name)));
  const number = Math.max(1, Math.trunc(Number(line)) || 1);
  const args = known ? known[1](path, number) : [`+${number}`, path];
  // As in git, the variable is a line of shell. The file is passed beside it, and is never read as shell.
  return process.platform === 'win32'
    ? [editor, ...args]
    : ['/bin/sh', '-c', `${editor} "$@"`, 'sh', ...args];
}
