import { count, oneLine } from '../text.js';
import type { DiffFile, FileStat, OmittedFile } from './diff/diff-file.js';
import { formatFile } from './diff/format-diff.js';
import { parseDiff } from './diff/parse-diff.js';
import { reasonToDrop, screenFile } from './diff/screen-file.js';
import { splitFile } from './diff/split-file.js';
import { inputError, sizeOf } from './input-text.js';
import type { Target } from './target.js';

export interface DiffPlanOptions {
  /** The most bytes of diff in one part. Default 200,000. */
  maxBytes?: number | undefined;
  /** The model's context, which makes the parts smaller if they would not fit. */
  contextTokens?: number | undefined;
  /** What does not fit in this many parts is omitted for `size`. Default 5. */
  maxParts?: number | undefined;
  /** Why a path should be left out, beyond what its name says. */
  exclude?: ((path: string) => OmittedFile['reason'] | undefined) | undefined;
}

export interface DiffPlan {
  /** One for each part. None when nothing is left to review. */
  targets: Target[];
  /** A file that only partly fitted is here too, with the lines that did not. */
  omitted: OmittedFile[];
}

interface Part {
  changes: DiffFile[];
  text: string;
  bytes: number;
}

/** Room for the rubric, the objections and the reply. */
const RESERVED_TOKENS = 3000;
/** Low for code, since a prompt that does not fit is an errored vote. */
const BYTES_A_TOKEN = 2.5;
const MAX_UNSEEN = 20;
/** How many of the latest parts a file is tried in, which keeps packing linear. */
const OPEN_PARTS = 16;

/** Drops what is not worth a review, and packs the rest into targets. */
export function planDiff(diff: string | DiffFile[], options: DiffPlanOptions = {}): DiffPlan {
  const { maxParts = 5, contextTokens = Number.POSITIVE_INFINITY, exclude } = options;
  const fitting = Math.floor(Math.max(contextTokens - RESERVED_TOKENS, contextTokens / 4) * BYTES_A_TOKEN);
  const maxBytes = Math.min(options.maxBytes ?? 200_000, fitting);
  if (!(maxBytes >= 1 && maxParts >= 1)) throw inputError('The size and number of parts must be at least 1.');
  const parts: Part[] = [];
  const omitted: OmittedFile[] = [];

  const place = (file: DiffFile, text: string = formatFile(file), bytes: number = sizeOf(text)): boolean => {
    if (bytes > maxBytes) return false;
    const part = parts.slice(-OPEN_PARTS).find((open) => open.bytes + bytes <= maxBytes);
    if (part) {
      part.changes.push(file);
      part.text += text;
      part.bytes += bytes;
    } else if (parts.length < maxParts) parts.push({ changes: [file], text, bytes });
    else return false;
    return true;
  };

  // Large files go last, so that one of them cannot crowd out all the others.
  const large: DiffFile[] = [];
  const wholeChange = (typeof diff === 'string' ? parseDiff(diff) : diff).map(screenFile);
  for (const file of wholeChange) {
    const reason = exclude?.(file.path) ?? reasonToDrop(file);
    if (!reason && file.incomplete) omitted.push({ ...statOf(file), reason: file.incomplete });
    const text = reason ? '' : formatFile(file);
    const bytes = sizeOf(text);
    if (bytes > maxBytes) large.push(file);
    else if (reason || !place(file, text, bytes)) omitted.push({ ...statOf(file), reason: reason ?? 'size' });
  }
  for (const file of large) {
    const rest = statOf(file);
    for (const piece of splitFile(file, maxBytes)) {
      if (!place(piece)) {
        omitted.push({ ...rest, reason: 'size' });
        break;
      }
      rest.added -= piece.added;
      rest.removed -= piece.removed;
    }
  }

  const targets = parts.map((part, index) => {
    const target = { ...toTarget(part.changes, part.text), wholeChange };
    const unseen = listUnseen(part, parts, omitted);
    if (parts.length > 1) target.title += ` (part ${index + 1} of ${parts.length})`;
    return unseen ? { ...target, unseen } : target;
  });
  return { targets, omitted };
}

/** A whole diff as one target, with no limit on its size. Only secret files and notebooks' outputs are left out. */
export function diffTarget(diff: string): Target {
  const files = parseDiff(diff).map(screenFile);
  return toTarget(files, files.map(formatFile).join(''));
}

function statOf({ path, added, removed }: FileStat): FileStat {
  return { path, added, removed };
}

function toTarget(changes: DiffFile[], text: string): Target {
  const others = new Set(changes.map((file) => file.path)).size - 1;
  const title = oneLine(changes[0]?.path ?? '', 150) + (others ? ` and ${count(others, 'more file')}` : '');
  return { kind: 'diff', title, text, files: changes.map(statOf), changes };
}

function listUnseen(shown: Part, parts: Part[], omitted: OmittedFile[]): string {
  const lines: string[] = [];
  let total = 0;
  const list = (files: (FileStat & { reason?: string })[]): void => {
    total += files.length;
    for (const { path, added, removed, reason } of files.slice(0, MAX_UNSEEN - lines.length)) {
      lines.push(
        `${oneLine(path, 100)} (+${added} -${removed}, ${reason ? `omitted: ${reason}` : 'in another part'})`,
      );
    }
  };
  for (const part of parts) if (part !== shown) list(part.changes);
  list(omitted);
  if (total > lines.length) lines.push(`and ${count(total - lines.length, 'more file')}`);
  return lines.join('\n');
}
