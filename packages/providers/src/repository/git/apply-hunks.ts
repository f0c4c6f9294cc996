import type { DiffFile, Hunk } from '@refute/core';

/** How far from its stated line a hunk is looked for. */
const MAX_DRIFT = 2000;

interface Side {
  lines: string[];
  /** Where its first line should be, from 0. */
  at: number;
  endsOpen: boolean;
}

/** Where each hunk lies in a file. */
interface Fit {
  spans: { hunk: Hunk; start: number; end: number }[];
  /** How far from their stated lines they are, and how many lines they cover. */
  drift: number;
  covered: number;
}

/** A file's text with the hunks applied, whether or not it already has them. Undefined when it fits neither side. */
export function applyHunks(text: string, hunks: readonly Hunk[]): string | undefined {
  const lines = text.split(/\r?\n/);
  let endsOpen = lines.at(-1) !== '';
  if (!endsOpen) lines.pop();
  const fits = [fitSide(hunks, '-', lines), fitSide(hunks, '+', lines)].filter((fit) => fit !== undefined);
  // Where one side is a part of the other, as at the end of a file, both fit, and the longer is the true one.
  const [fit] = fits.sort((a, b) => a.drift - b.drift || b.covered - a.covered);
  if (!fit) return undefined;

  const pieces: string[][] = [];
  let done = 0;
  for (const { hunk, start, end } of fit.spans) {
    const after = sideOf(hunk, '+');
    pieces.push(lines.slice(done, start), after.lines);
    done = end;
    if (end === lines.length) endsOpen = after.endsOpen;
  }
  const result = [...pieces, lines.slice(done)].flat();
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return result.join(lineEnd) + (endsOpen || result.length === 0 ? '' : lineEnd);
}

/** The change that undoes this one. */
export function reverseFile(file: DiffFile): DiffFile {
  const hunks = file.hunks.map(({ oldStart, newStart, body }) => ({
    oldStart: newStart,
    newStart: oldStart,
    body: body.replace(/(?<=^|\n)[-+]/g, (marker) => (marker === '+' ? '-' : '+')),
  }));
  const { status, path, oldPath } = file;
  if (status === 'renamed') return { ...file, hunks, path: oldPath ?? path, oldPath: path };
  if (status === 'deleted') return { ...file, hunks, status: 'added' };
  return status ? { ...file, hunks, status: 'deleted' } : { ...file, hunks };
}

function fitSide(hunks: readonly Hunk[], marker: '-' | '+', lines: string[]): Fit | undefined {
  const fit: Fit = { spans: [], drift: 0, covered: 0 };
  for (const hunk of hunks) {
    const side = sideOf(hunk, marker);
    // With no context, only its place tells a hunk's lines from others like them.
    const maxDrift = /(?:^|\n) /.test(hunk.body) ? MAX_DRIFT : 0;
    const start = find(side, lines, fit.spans.at(-1)?.end ?? 0, maxDrift);
    if (start === undefined) return undefined;
    fit.spans.push({ hunk, start, end: start + side.lines.length });
    fit.drift += Math.abs(start - side.at);
    fit.covered += side.lines.length;
  }
  return fit;
}

function sideOf({ oldStart, newStart, body }: Hunk, marker: '-' | '+'): Side {
  const rows = body.split('\n');
  const isOwn = (row: string): boolean => row[0] === marker || row[0] === ' ';
  const lines = rows.filter(isOwn).map((row) => row.slice(1).replace(/^\ufeff|\r$/g, ''));
  const start = marker === '-' ? oldStart : newStart;
  // "\ No newline at end of file" follows the line that it is about.
  const endsOpen = rows[rows.findLastIndex(isOwn) + 1]?.[0] === '\\';
  // A side with no lines is numbered by the line before it.
  return { lines, at: lines.length ? start - 1 : start, endsOpen };
}

function find(side: Side, lines: string[], from: number, maxDrift: number): number | undefined {
  const fitsAt = (at: number): boolean =>
    at >= from && at <= lines.length && side.lines.every((line, index) => lines[at + index] === line);
  for (let drift = 0; drift <= maxDrift; drift++) {
    if (fitsAt(side.at - drift)) return side.at - drift;
    if (fitsAt(side.at + drift)) return side.at + drift;
  }
  return undefined;
}
