import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, posix, win32 } from 'node:path';
import type { Probe, SourceFix } from '@refute/core';
import { refusal } from '../git/locate.js';
import { isSecretPath } from '../git/secret-path.js';
import { entryAt } from './paths.js';

const UNUSABLE_NAME = /\p{Cc}|\\|\/$|[^/]{200}|^.{1000}/u;
const BYTE_ORDER_MARK = '\ufeff';

function pathInCopy(spelled: string): string {
  const path = posix.normalize(spelled);
  if (win32.isAbsolute(path) || /^\.\.?(\/|$)/.test(path)) {
    throw refusal(spelled, 'is not a path within the repository, from its root');
  }
  if (UNUSABLE_NAME.test(path) || isSecretPath(path))
    throw refusal(spelled, 'is not a name that may be used');
  return path;
}

async function writeInto(folder: string, path: string, content: string): Promise<void> {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), content);
}

/** Writes the probe's file into `additions`, if it is new to `layers` and lies in none of the `mounted` folders. */
export async function writeProbe(
  probe: Probe,
  {
    layers,
    additions,
    mounted,
  }: { layers: readonly string[]; additions: string; mounted: readonly string[] },
): Promise<void> {
  const path = pathInCopy(probe.path);
  const entry = entryAt(layers, path);
  if (entry === 'blocked') throw refusal(probe.path, 'lies behind a link or a file. Choose another path');
  if (entry !== 'absent') throw refusal(probe.path, 'exists already. A probe is a new file');
  if (mounted.some((folder) => `${path}/`.startsWith(`${folder}/`) || folder.startsWith(`${path}/`))) {
    throw refusal(probe.path, 'is among the installed dependencies, which are read-only');
  }
  if (probe.command.includes('\0')) throw refusal(probe.path, 'has a NUL character in its command');
  await writeInto(additions, path, probe.content);
}

/** Writes into `additions` the file of `layers` that a fix changes, with the fix made. */
export async function writeFixed(
  fix: SourceFix,
  layers: readonly string[],
  additions: string,
): Promise<void> {
  const path = pathInCopy(fix.file);
  const layer = layers.find((each) => {
    const entry = entryAt([each], path);
    return typeof entry !== 'string' && entry.isFile();
  });
  if (!layer) throw refusal(fix.file, 'is not a file that can be fixed');
  const bytes = await readFile(join(layer, path));
  const source = bytes.toString();
  if (!bytes.equals(Buffer.from(source))) throw refusal(fix.file, 'is not UTF-8, so it cannot be fixed');
  const mark = source.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  await writeInto(additions, path, mark + applyFix(source.slice(mark.length), fix));
}

function applyFix(source: string, { file, line, endLine, column = 1, endColumn, text }: SourceFix): string {
  const lineEnd = source.includes('\r\n') ? '\r\n' : '\n';
  const lines = source.split(/\r?\n/);
  const first = lines[line - 1];
  const last = lines[endLine - 1];
  if (first === undefined || last === undefined || endLine < line) {
    throw refusal(file, `has no lines ${line} to ${endLine}`);
  }
  const kept = endColumn === undefined ? '' : last.slice(endColumn - 1);
  const replaced = first.slice(0, column - 1) + text.replace(/\r?\n/g, lineEnd) + kept;
  return lines.toSpliced(line - 1, endLine - line + 1, replaced).join(lineEnd);
}
