import { type DiffFile, type DiffLine, type Hunk, hunkLines } from './diff-file.js';

const NOTE = "the notebook's outputs are left out";
const MARKERS = { added: '+', removed: '-', context: ' ' };
/** A JSON string, with its colon if it is a key, or a bracket. */
const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)(\s*:)?|[[\]{}]/g;
/** The inner keys are for a hunk that starts below `outputs`. */
const OUTPUT_KEY =
  /^"(?:outputs|attachments|widgets|data|text|traceback|(?:image|text|application|audio|video)\/.+)"$/;

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** A notebook, or a run of its lines, with its outputs emptied. Every line stays where it is. */
export function blankOutputs(text: string): string {
  let result = '';
  let done = 0;
  const blank = (from: number, to: number): void => {
    result += text.slice(done, from) + text.slice(from, to).replace(/[^\n]+/g, '');
    done = to;
  };
  let isOutputNext = false;
  let depth = 0;
  let opened = 0;
  for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(TOKEN)) {
    const opens = token === '[' || token === '{';
    if (depth > 0) {
      if (!string) depth += opens ? 1 : -1;
      if (depth === 0) blank(opened, index);
    } else if (isOutputNext && opens) {
      depth = 1;
      opened = index + 1;
    } else if (isOutputNext && string && !colon) blank(index + 1, index + Math.max(token.length - 1, 1));
    isOutputNext = depth === 0 && Boolean(colon) && OUTPUT_KEY.test(string ?? '');
  }
  if (depth > 0) blank(opened, text.length);
  return result + text.slice(done);
}

/**
 * A notebook's change without the lines of its outputs. Given its whole text on each side, it also knows
 * the outputs that open above a hunk.
 */
export function withoutOutputs(file: DiffFile, whole: { before?: string; after?: string } = {}): DiffFile {
  if (file.hunks.length === 0 || file.notes?.includes(NOTE)) return file;
  const [before, after] = [whole.before, whole.after].map((text) => text && blankOutputs(text).split('\n'));
  const hunks = file.hunks.flatMap((hunk) => {
    const lines = hunkLines(hunk);
    const blankSide = (
      without: DiffLine['kind'],
      known: string[] | '' | undefined,
      start: number,
    ): string[] => {
      const side = lines.filter(({ kind }) => kind !== without).map(({ text }) => text);
      return known
        ? known.slice(start - 1, start - 1 + side.length)
        : blankOutputs(side.join('\n')).split('\n');
    };
    return splitAtBlanks(
      hunk,
      lines,
      blankSide('added', before, hunk.oldStart),
      blankSide('removed', after, hunk.newStart),
    );
  });
  if (hunks.length === 0) return { ...file, hunks, hidden: 'generated' };
  const kinds = hunks.flatMap(hunkLines).map(({ kind }) => kind);
  const added = kinds.filter((kind) => kind === 'added').length;
  const removed = kinds.filter((kind) => kind === 'removed').length;
  return { ...file, hunks, added, removed, notes: [...(file.notes ?? []), NOTE] };
}

/** The runs of a hunk's lines that are not blank and still hold a change. */
function splitAtBlanks(hunk: Hunk, lines: DiffLine[], before: string[], after: string[]): Hunk[] {
  const runs: { oldAt: number; newAt: number; rows: string[] }[] = [];
  let run: (typeof runs)[number] | undefined;
  let oldAt = 0;
  let newAt = 0;
  for (const { kind } of lines) {
    const text = kind === 'removed' ? before[oldAt] : after[newAt];
    if (text && !run) {
      run = { oldAt, newAt, rows: [] };
      runs.push(run);
    }
    if (text) run?.rows.push(MARKERS[kind] + text);
    else run = undefined;
    if (kind !== 'added') oldAt++;
    if (kind !== 'removed') newAt++;
  }
  const side = (rows: string[], marker: string): string =>
    rows.flatMap((row) => (row[0] === marker ? [] : row.slice(1))).join('\n');
  return runs
    .filter(({ rows }) => side(rows, '+') !== side(rows, '-'))
    .map(({ oldAt, newAt, rows }) => ({
      oldStart: hunk.oldStart + oldAt,
      newStart: hunk.newStart + newAt,
      body: rows.join('\n'),
    }));
}
