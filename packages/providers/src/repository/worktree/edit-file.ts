import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix, win32 } from 'node:path';
import { type Edit, RefuteError } from '@refute/core';
import { refusal } from '../git/locate.js';
import { isPrivateKey, isSecretPath } from '../git/secret-path.js';
import { BYTE_ORDER_MARK, findDamage, isUtf8Text } from './find-damage.js';

const SECRET = 'is in .git or may hold secrets, so it is never changed';
/** Names that Windows or macOS would take for another: `.git.`, `GIT~1`, `a::$DATA`, invisible marks. */
const DISGUISED = /[\p{Cc}\p{Cf}]|::|[. ](\/|$)|(^|\/)git~\d/iu;

const EDIT_AROUND = 'Use "replace" on the text around that';

/** The path that an edit means: from the root, or else a file that is there from the user's folder. */
export function editablePath(spelled: string, root: string, folder: string): string {
  const written = posix.normalize(spelled.replaceAll('\\', '/'));
  if (win32.isAbsolute(written) || /^\.\.(\/|$)/.test(written))
    throw refusal(spelled, 'is not a path within the repository, from its root');
  if (isSecretPath(written)) throw refusal(spelled, SECRET);
  if (DISGUISED.test(written) || written.endsWith('/')) throw refusal(spelled, 'is not a name for a file');
  const nearby = posix.join(folder, written);
  const path = !existsSync(join(root, written)) && existsSync(join(root, nearby)) ? nearby : written;

  let place = root;
  for (const name of path.split('/')) {
    place = join(place, name);
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) throw refusal(spelled, 'is a link or lies behind one');
    if (!stats?.isDirectory()) break;
  }
  return path;
}

/** A model's text with the file's line endings, one character a byte, so that the rest keeps its encoding. */
function inFormOf(before: string, text: string): string {
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
  return Buffer.from(isCrlf ? text.replace(/\r?\n/g, '\r\n') : text).toString('latin1');
}

function replaceOnce(before: string, { path, oldText, newText }: Edit): string {
  const old = inFormOf(before, oldText);
  const at = old ? before.indexOf(old) : -1;
  const hidden = at < 0 && findDamage(before, old);
  if (hidden) throw refusal(path, `${hidden}. ${EDIT_AROUND}`);
  if (at < 0) throw refusal(path, 'does not hold that oldText. Read the file, and copy the text exactly');
  if (before.includes(old, at + 1))
    throw refusal(path, 'holds that oldText more than once. Give more of the lines around it');
  return before.slice(0, at) + inFormOf(before, newText) + before.slice(at + old.length);
}

function rewrite(before: string, newText: string): string {
  const after = inFormOf(before, newText);
  const losesMark = before.startsWith(BYTE_ORDER_MARK) && !after.startsWith(BYTE_ORDER_MARK);
  return losesMark ? BYTE_ORDER_MARK + after : after;
}

/** The file's new bytes. Refuses an edit that would damage what the model could not see. */
function edited(before: string, edit: Edit): string {
  const { action, path, newText } = edit;
  const isAscii = Buffer.byteLength(newText) === newText.length;
  if (!isUtf8Text(before) && (action === 'write' || !isAscii)) {
    throw refusal(path, 'is not UTF-8, so its other characters must stay. Use "replace", with ASCII only');
  }
  const after = action === 'write' ? rewrite(before, newText) : replaceOnce(before, edit);
  const damage = findDamage(before, after);
  if (damage) throw refusal(path, `${damage}. ${EDIT_AROUND}`);
  return after;
}

/** Makes one edit, whose path has been through `editablePath`. */
export async function editFile(root: string, edit: Edit): Promise<void> {
  const { action, path } = edit;
  const place = join(root, path);
  try {
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (stats ? !stats.isFile() : action !== 'write')
      throw refusal(path, stats ? 'is not a plain file' : 'does not exist. To make a file, use "write"');
    const before = stats ? await readFile(place, 'latin1') : '';
    if (isPrivateKey(before)) throw refusal(path, SECRET);
    if (action === 'delete') return await rm(place);
    // A package manager's store shares its files this way.
    if (stats && stats.nlink > 1) throw refusal(path, 'is a hard link, so another file would change too');
    if (before.slice(0, 8000).includes('\0')) throw refusal(path, 'is binary, or UTF-16');
    const after = edited(before, edit);
    await mkdir(dirname(place), { recursive: true });
    await writeFile(place, after, 'latin1');
  } catch (error) {
    if (error instanceof RefuteError) throw error;
    throw refusal(path, `cannot be written (${(error as NodeJS.ErrnoException).code})`);
  }
}
