import { toRefuteError } from '../errors.js';
import { choiceOf, lineOf, objectsOf, textOf } from '../json.js';
import type { JsonSchema } from '../llm/client.js';
import { arrayOf, enumOf, INTEGER, objectOf, STRING } from '../llm/schema.js';
import { ACTIONS, type Lookup } from '../run/statements.js';
import { clip } from '../text.js';
import { showLines } from './excerpt.js';
import { numberLines } from './find-quote.js';
import type { Workspace } from './workspace.js';

const MAX_LOOKUPS_A_TURN = 6;
const MAX_READ_LINES = 200;
const MAX_RESULT_LENGTH = 12_000;
/** A workspace stops at these, so that many may not be all. */
const MAX_MATCHES = 50;
const MAX_NAMES = 500;
/** Leaves room in a result for its first and last lines. */
const MAX_ROWS_LENGTH = 10_500;

export const LOOKUPS_SCHEMA: JsonSchema = arrayOf(
  objectOf({ action: enumOf(ACTIONS), path: STRING, query: STRING, line: INTEGER }),
);

export const lookupsGuide = (perTurn: number, linesARead: number = MAX_READ_LINES): string =>
  `To see more of the repository, reply with up to ${perTurn} "lookups", each {"action", "path", "query", "line"}: "read" gives ${linesARead} lines of path from line; "search" finds the literal query under path ("" for everywhere); "list" names a folder's files. You get the results and another turn. Send "lookups": [] with your final answer.`;
export const LOOKUPS_GUIDE: string = lookupsGuide(MAX_LOOKUPS_A_TURN);
export const NO_LOOKUPS_GUIDE = 'There is no repository to look in: send "lookups": [].';

export function readLookups(value: unknown, max: number = MAX_LOOKUPS_A_TURN): Lookup[] {
  return objectsOf(value)
    .flatMap((entry): Lookup[] => {
      const action = choiceOf(entry.action, ACTIONS);
      if (!action) return [];
      return [
        { action, path: textOf(entry.path), query: textOf(entry.query), line: lineOf(entry.line) ?? 1 },
      ];
    })
    .slice(0, max);
}

export function describeLookup({ action, path, query, line }: Lookup): string {
  if (action === 'search') return `search "${query}"${path && ` in ${path}`}`;
  return `${action} ${path || '.'}${action === 'read' && line > 1 ? ` from line ${line}` : ''}`;
}

/** As many rows as fit, and a last line if there may be more: a model takes a silent cut for the whole truth. */
function listRows(rows: readonly string[], limit: number, cure: string): string {
  let length = 0;
  const shown = rows.filter((row) => {
    length += row.length + 1;
    return length <= MAX_ROWS_LENGTH;
  });
  const isCut = shown.length < rows.length || rows.length >= limit;
  return [...shown, ...(isCut ? [`(Cut after ${shown.length}: there may be more. ${cure})`] : [])].join('\n');
}

async function lookUp(
  workspace: Workspace,
  { action, path, query, line }: Lookup,
  linesARead: number,
): Promise<string> {
  if (action === 'list') return listRows(await workspace.list(path), MAX_NAMES, 'Search instead.');
  if (action === 'search') {
    if (!query) return 'A search needs a query.';
    const matches = await workspace.search(query, path || undefined);
    const rows = matches.map((match) => `${match.file}:${match.line}: ${match.text}`);
    return listRows(rows, MAX_MATCHES, 'Narrow the query or the path.');
  }
  const source = await workspace.read(path);
  return showLines(source.path, numberLines(source.text), line, line + linesARead - 1);
}

/** A look-up's result for the model. A refusal is a result too. */
export async function performLookup(
  workspace: Workspace,
  lookup: Lookup,
  linesARead: number = MAX_READ_LINES,
): Promise<string> {
  const result = await lookUp(workspace, lookup, linesARead).catch((error) => toRefuteError(error).message);
  return clip(`${describeLookup(lookup)}:\n${result || 'Nothing found.'}`, MAX_RESULT_LENGTH);
}
