import { isObject, lineOf, textOf } from '../json.js';
import type { JsonSchema } from '../llm/client.js';
import { INTEGER, nullable, objectOf, STRING } from '../llm/schema.js';
import type { Citation } from '../targets/citation.js';
import { type DiffFile, type DiffLine, hunkLines } from '../targets/diff/diff-file.js';
import { findQuote, numberLines, squeeze } from './find-quote.js';
import type { Workspace } from './workspace.js';

/** The code that a citation may come from. */
export interface Evidence {
  workspace?: Workspace;
  changes?: readonly DiffFile[];
}

export const CITATION_SCHEMA: JsonSchema = nullable(objectOf({ file: STRING, line: INTEGER, quote: STRING }));
export const CITATION_SHAPE = '{"file", "line", "quote": code copied exactly} or null';

/** A model's citation, unchecked. One that quotes nothing is none. */
export function readCitation(value: unknown): Citation | null {
  if (!isObject(value) || !textOf(value.quote)) return null;
  return { file: textOf(value.file), line: lineOf(value.line), quote: textOf(value.quote) };
}

export const hasCode = ({ workspace, changes }: Evidence): boolean => Boolean(workspace ?? changes);

/** The sections of the diff for a path, which a model may write with git's `a/` or `b/`, or as it was before a move. */
function sectionsFor(file: string, changes: readonly DiffFile[]): DiffFile[] {
  const exact = changes.filter(({ path }) => path === file);
  const bare = file.replace(/^[ab.]\//, '');
  return exact.length > 0
    ? exact
    : changes.filter(
        ({ path, oldPath, status }) => path === bare || (status === 'renamed' && oldPath === bare),
      );
}

const without = (hunks: DiffLine[][], kind: DiffLine['kind']): DiffLine[][] =>
  hunks.map((lines) => lines.filter((line) => line.kind !== kind));

/** Whether the quote takes in a line that the change removes for good. */
function quotesRemovedLine(quote: string, lines: DiffLine[]): boolean {
  const kept = new Set(lines.filter(({ kind }) => kind !== 'removed').map(({ text }) => squeeze(text)));
  const quoted = squeeze(quote);
  return lines.some(({ text }) => {
    const code = squeeze(text);
    return /\w{2}/.test(code) && !kept.has(code) && quoted.includes(code);
  });
}

/**
 * The citation with its file and line corrected, or null when the quote is not in that file.
 * With `afterChange`, code that the diff removes does not count.
 */
export async function checkCitation(
  citation: Citation | null,
  { workspace, changes = [] }: Evidence,
  { afterChange = false }: { afterChange?: boolean } = {},
): Promise<Citation | null> {
  if (!citation) return null;
  const { quote, line } = citation;
  const sections = sectionsFor(citation.file, changes);
  const file = sections[0]?.path ?? citation.file;
  const hunks = sections.flatMap((section) => section.hunks.map(hunkLines));

  const inNewCode = findQuote(without(hunks, 'removed'), quote, line);
  if (inNewCode) return { file, line: inNewCode.line, quote };
  const inOldCode = findQuote([...without(hunks, 'added'), ...hunks], quote, line);
  // The checkout may be from before the change, so finding the quote there would prove nothing.
  if (afterChange && (inOldCode || quotesRemovedLine(quote, hunks.flat()))) return null;
  if (inOldCode)
    return { file, line: inOldCode.line, quote, ...(inOldCode.kind === 'removed' && { removed: true }) };

  const source = await workspace?.read(file).catch(() => undefined);
  // The repository knows more spellings of a path than the diff does.
  if (source && sections.length === 0 && sectionsFor(source.path, changes).length > 0)
    return checkCitation({ ...citation, file: source.path }, { workspace, changes }, { afterChange });
  const inRepository = source && findQuote([numberLines(source.text)], quote, line);
  return source && inRepository ? { file: source.path, line: inRepository.line, quote } : null;
}
