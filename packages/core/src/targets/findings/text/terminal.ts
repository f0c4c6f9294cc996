import { oneLine } from '../../../text.js';
import { inputError } from '../../input-text.js';
import {
  checkCount,
  type Draft,
  type FindingSet,
  inCell,
  locationOf,
  scanFailed,
  toFindingSet,
} from '../finding-set.js';
import { countsProblems, isFailure, isStatus } from '../no-finding.js';
import { readProse } from '../prose.js';
import { readAnnotation } from './annotation.js';
import {
  FOLLOW_UP,
  FRAME,
  LEAD_UP,
  labelsOf,
  OPENER,
  type Shaped,
  shapeOf,
  UNDERLINE,
} from './line-shapes.js';

interface Line {
  /** Without its indent. */
  content: string;
  isIndented: boolean;
  shape: Shaped | undefined;
}

/** A heading, a list item, a table's rule or a fence. */
const MARKDOWN = /^(?:#{2,6} |# \S+ |# [A-Z]|[-*+] |\d+[.)] |\|? ?:?-{3,}:? ?\||```)/;
const MAX_DETAIL_LINES = 40;

/** What a compiler or a linter prints for a terminal. Undefined for text that a person might have written. */
export function findingsFromTerminal(text: string[]): FindingSet | undefined {
  const markdownAt = text.findIndex((line) => MARKDOWN.test(line));
  const lines = text.map((raw): Line => {
    const content = raw.trim();
    return { content, isIndented: /^\s/.test(raw), shape: shapeOf(content) };
  });
  // A review may quote a tool, but only once it has shown itself to be Markdown.
  const opening = markdownAt < 0 ? lines : lines.slice(0, markdownAt);
  const sign = opening.find((line, index) => isSignOfTool(line, opening[index + 1]));
  const failure = opening.find(({ content }) => !isStatus(content) && !LEAD_UP.test(content));
  const failed = failure && isFailure(failure.content) ? failure.content : undefined;
  if (!sign && !failed) return undefined;

  const { drafts, loose } = readLines(lines);
  if (drafts.some(({ location }) => location) || (drafts.length && !failed))
    return toFindingSet('terminal', drafts, loose);
  if (failed) throw scanFailed(failed);
  // A count above a list is only its lead-in.
  if (markdownAt >= 0 && sign && countsProblems(sign.content)) return undefined;
  throw unreadable(sign?.content ?? '');
}

function isSignOfTool({ content, shape }: Line, next: Line | undefined): boolean {
  if (/^::(?:error|warning|notice)\b/.test(content) || countsProblems(content)) return true;
  if (!shape) return UNDERLINE.test(content) ? content !== '~~~' : /^\d+ +[|│┆] {2}|^[│╭┌]/.test(content);
  const isHeader = !shape.line && !shape.text;
  return (
    !shape.isPlain ||
    (isHeader
      ? Boolean(next?.isIndented && !MARKDOWN.test(next.content))
      : Boolean(next?.isIndented && !next.shape))
  );
}

function unreadable(line: string): Error {
  return inputError(
    `This is a tool's output for a terminal, in a form that refute cannot read: "${oneLine(line, 80)}". Ask the tool for SARIF, JSON or Checkstyle XML.`,
  );
}

/** A message starts a finding. The lines below it are its details, its code, or loose. */
function readLines(lines: Line[]): { drafts: Draft[]; loose: string[] } {
  const found: Array<{ draft: Draft; cell: string | undefined; details: string[] }> = [];
  const loose: string[] = [];
  let place: Shaped = {};
  /** The lines since the last place that could be a message. */
  let unplaced: string[] = [];
  let awaitsText = false;

  const add = (title: string, message: string): void => {
    const draft = {
      title,
      location: locationOf(place.file, place.line),
      ...labelsOf(message),
      original: title,
    };
    checkCount(found.push({ draft, cell: place.cell, details: [] }));
  };
  const addDetail = (content: string): void => {
    const details = found.at(-1)?.details;
    if (details && details.length < MAX_DETAIL_LINES) details.push(content);
  };
  const settle = (): void => {
    for (const content of unplaced) loose.push(content);
    unplaced = [];
  };

  for (const [index, { content, isIndented, shape }] of lines.entries()) {
    const annotation = readAnnotation(content);
    const last = found.at(-1)?.draft;
    if (annotation) checkCount(found.push({ draft: annotation, cell: undefined, details: [] }));
    else if (shape && !isNote(shape, last)) {
      place = shape.file ? shape : { ...place, line: shape.line ?? place.line };
      awaitsText = shape.textIs === 'below';
      if (shape.textIs === 'above') {
        const message = takeMessage(unplaced);
        if (message && !FOLLOW_UP.test(lines[index - 1]?.content ?? ''))
          add(message.replace(/^(?:[!x×⚠✖]|>> Issue:) /, ''), message);
      } else if (awaitsText) add('', shape.text ?? '');
      else if (shape.text && !place.file) throw unreadable(content);
      else if (shape.text) add(shape.file ? content : shape.text.replace(/ {2,}/g, ' '), shape.text);
      settle();
    } else if (awaitsText && last) {
      last.title = content.replace(/^[!×⚠✖ℹi] /, '');
      last.rule ??= labelsOf(content).rule;
      last.original = content;
      awaitsText = false;
    } else if (isStatus(content) || LEAD_UP.test(content) || isCode(lines, index)) continue;
    else if (OPENER.test(content) && !FOLLOW_UP.test(content)) unplaced.push(content);
    else if (FOLLOW_UP.test(content) || shape || (isIndented && last)) {
      if (!unplaced.length) addDetail(content);
    } else {
      // A sentence that names a line is a finding, in whatever company.
      const { location } = readProse(content);
      if (location?.line)
        checkCount(
          found.push({
            draft: { title: content, location, original: content },
            cell: undefined,
            details: [],
          }),
        );
      else unplaced.push(content);
    }
  }
  settle();
  return {
    drafts: found.map(({ draft, cell, details }) =>
      inCell({ ...draft, description: details.join('\n') }, cell),
    ),
    loose,
  };
}

/** A compiler's note explains the finding above it. One with a rule of its own is a finding. */
function isNote({ text = '' }: Shaped, last: Draft | undefined): boolean {
  return last !== undefined && /^note:/.test(text) && !/\[[\w-]+\]$/.test(text.slice(-100));
}

/** A line of a code frame: the code, its gutter, or the carets below it. */
function isCode(lines: Line[], index: number): boolean {
  const { content = '' } = lines[index] ?? {};
  const { content: below = '', shape } = lines[index + 1] ?? {};
  const isUnderlined = UNDERLINE.test(below) || (below.startsWith('^') && shape !== undefined);
  return FRAME.test(content) || UNDERLINE.test(content) || isUnderlined;
}

/** Removes and returns the message that a place belongs to: the last that opens like one, or else the nearest. */
function takeMessage(unplaced: string[]): string | undefined {
  const at = unplaced.map((content) => OPENER.test(content)).lastIndexOf(true);
  return unplaced.splice(at, 1)[0];
}
