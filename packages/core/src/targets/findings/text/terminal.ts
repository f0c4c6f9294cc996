import { oneLine } from '../../../text.js';
import { inputError } from '../../input-text.js';
import { type FindingSet, scanFailed, toFindingSet } from '../finding-set.js';
import { countsProblems, isFailure, isStatus } from '../no-finding.js';
import { Diagnostics, type Line } from './diagnostics.js';
import { FOLDER, LEAD_UP, shapeOf, UNDERLINE } from './line-shapes.js';
import { fieldOn } from './read-finding.js';

/** A heading, a list item, a table's rule or a fence. Tools write `# package`, in small letters. */
const MARKDOWN = /^(?:#{2,6} |# [^a-z[]|[-*+] |\d+[.)] |\|? ?:?-{3,}:? ?\||```)/;
/** A workflow command, a test protocol, a gutter, a box, a rule over columns, a log's level, or a row that ends in a place or a result. */
const TOOL_MARK =
  /^(?:::(?:error|warning|notice)\b|TAP version|\d+ +[│┆]|[│╭┌]|-{4,} +-{4,}|\[warn\] |.{1,200}(?:\S {2,}\S{1,200}:\d+:\d+|\.{10}Failed)$)/;
/** Cells that are lined up, or code beside a gutter. */
const COLUMNS = /\S(?:\t| {3,})\S|^\d+ +\| /;

/** What a compiler or a linter prints for a terminal. Undefined for text that a person might have written. */
export function findingsFromTerminal(text: string[]): FindingSet | undefined {
  // A review may quote a tool, but only once it has shown itself to be Markdown.
  if (MARKDOWN.test(text[0] ?? '')) return undefined;
  const lines = withoutRecap(text).map(
    (raw): Line => ({ content: raw.trim(), isIndented: /^\s/.test(raw), shape: shapeOf(raw.trim()) }),
  );
  const markdownAt = text.findIndex((line) => MARKDOWN.test(line));
  const opening = markdownAt < 0 ? lines : lines.slice(0, markdownAt);
  const first = opening.find(({ content }) => !isStatus(content) && !LEAD_UP.test(content))?.content ?? '';
  const sign = signOfTool(opening, markdownAt >= 0);
  if (!sign && !isFailure(first)) return undefined;

  const { drafts, loose } = new Diagnostics(lines).read();
  const isPlaced = drafts.some(({ location }) => location);
  if (isFailure(first) && !isPlaced) throw scanFailed(first);
  if (!sign) return undefined;
  if (drafts.length) return toFindingSet('terminal', drafts, loose);
  throw inputError(
    `This looks like a tool's output for a terminal, in a form that refute cannot read: "${oneLine(sign.content, 80)}". Ask the tool for SARIF, JSON or Checkstyle XML.`,
  );
}

/** MSBuild says every message again below its result. */
function withoutRecap(lines: string[]): string[] {
  const at = lines.findIndex((line) => /^Build (?:succeeded|FAILED)\.$/.test(line));
  if (at < 0) return lines;
  const said = new Set(lines.slice(0, at).map((line) => line.trim()));
  return lines.filter((line, index) => index < at || !said.has(line.trim()));
}

/** A line that no person would write in a list of claims. */
function signOfTool(lines: Line[], isAboveList: boolean): Line | undefined {
  const marked = lines.find((line, index) => isMarked(line, lines[index + 1]));
  const entered = lines.some(({ shape }) => shape?.text)
    ? lines.find(({ content }) => FOLDER.test(content.slice(0, 1000)))
    : undefined;
  const inColumns = lines.filter((line) => COLUMNS.test(line.content) || isFigure(line));
  // A count that leads into a list is a reviewer's.
  const count = lines.findIndex(({ content }) => countsProblems(content));
  const isLeadIn = (isAboveList || lines[count]?.content.endsWith(':')) && !lines[count - 1]?.shape;
  return marked ?? entered ?? inColumns[1] ?? (isLeadIn ? undefined : lines[count]);
}

/** An indented `Label: value` that is no field of a finding, as in a tool's statistics. */
function isFigure({ content, isIndented }: Line): boolean {
  return isIndented && /^\w+ [\w ()#]{1,40}: \S+$/.test(content) && !fieldOn(content);
}

function isMarked({ content, shape }: Line, next: Line | undefined): boolean {
  if (!shape) return TOOL_MARK.test(content) || (UNDERLINE.test(content) && content !== '~~~');
  if (!shape.isPlain) return true;
  if (!next?.isIndented || MARKDOWN.test(next.content)) return false;
  // A file's name with rows below it, or a place with a column and details below it.
  return !shape.text || (/:\d+:\d+: /.test(content) && !next.shape);
}
