import { isObject, lineOf } from '../../json.js';
import { pick } from './fields.js';
import type { Replacement } from './finding.js';

/** Where sources keep the edits of a fix. */
const EDITS = [['replacement'], ['suggestions'], ['fix', 'edits'], ['fix', 'replacements'], ['fixits']];
const TEXT = ['text', 'content', 'replacement', 'string', 'newtext', 'suggestedreplacement'];

/** An entry's fix, where that is one edit: a part of a fix would not be the fix. */
export function readFix(entry: unknown): Replacement | undefined {
  const edits = EDITS.flatMap((path) => pick(entry, ...path) ?? []);
  return edits.length === 1 ? readEdit(edits[0]) : undefined;
}

/** An edit has its text, and its start and end either as objects or as fields of its own. */
export function readEdit(edit: unknown): Replacement | undefined {
  const text = firstOf(edit, TEXT);
  const range = pick(edit, 'range') ?? edit;
  const start = firstOf(range, ['start', 'location']) ?? range;
  const end = firstOf(range, ['end', 'endlocation', 'next']);
  const from = positionOf(
    start,
    ['line', 'row', 'startline', 'linestart'],
    ['column', 'col', 'startcolumn', 'columnstart'],
  );
  const to = isObject(end)
    ? positionOf(end, ['line', 'row'], ['column', 'col'])
    : positionOf(range, ['endline', 'lineend'], ['endcolumn', 'columnend']);
  const endLine = to.line ?? from.line;
  if (typeof text !== 'string' || !from.line || !endLine || endLine < from.line) return undefined;
  const column = from.column ?? (to.column && 1);
  return {
    line: from.line,
    endLine,
    ...(column && { column }),
    ...(to.column && { endColumn: to.column }),
    text,
  };
}

function firstOf(object: unknown, names: string[]): unknown {
  return names.map((name) => pick(object, name)).find((value) => value != null);
}

function positionOf(
  at: unknown,
  lines: string[],
  columns: string[],
): Record<'line' | 'column', number | null> {
  const [line, character] = [firstOf(at, lines), pick(at, 'character')];
  // The Language Server Protocol counts from 0.
  if (typeof line === 'number' && typeof character === 'number') {
    return { line: lineOf(line + 1), column: lineOf(character + 1) };
  }
  return { line: lineOf(line), column: lineOf(firstOf(at, columns)) };
}
