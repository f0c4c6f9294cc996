import { lineOf, textOf } from '../../json.js';
import { LIMITS } from '../../limits.js';
import { oneLine } from '../../text.js';
import { inputError } from '../input-text.js';
import type { Location } from '../target.js';
import type { Finding } from './finding.js';

export interface FindingSet {
  /** What it was read as: `sarif`, `eslint`, `markdown` and so on. */
  format: string;
  findings: Finding[];
  /** For SARIF, the whole log. Each finding's `original` is the very result object in it. */
  document?: unknown;
  /** The first line of each passage that stood beside the findings and was not taken as one, such as prose or a scan's errors. */
  notTaken?: string[];
}

/** A finding as a format reads it, before it is tidied and checked. */
export type Draft = { [Field in keyof Finding]?: Finding[Field] | undefined };

/** The `base` of a path that starts at the repository's root. */
export const ROOT = '.';

const MAX_PASSAGE_LENGTH = 200;

export function locationOf(file: unknown, line: unknown): Location | undefined {
  return textOf(file) && file !== ROOT ? { file: textOf(file), line: lineOf(line) } : undefined;
}

/** A line of a notebook's cell is no line of its file, so the cell is named in words. */
export function inCell(draft: Draft, cell: unknown): Draft {
  const { location, description = '' } = draft;
  if (!location || !lineOf(cell)) return draft;
  return {
    ...draft,
    location: { file: location.file, line: null },
    description: `In cell ${cell}, line ${location.line ?? 1}.\n${description}`,
    replacement: undefined,
  };
}

export function checkCount(findings: number): void {
  if (findings > LIMITS.findings) {
    throw inputError('The input is over the limit of 10,000 findings. Split it into several runs.');
  }
}

export function scanFailed(reason: string): Error {
  return inputError(
    `The scan has errors and no results, so it did not finish: ${oneLine(reason, MAX_PASSAGE_LENGTH)}. Mend that, and run it again.`,
  );
}

/** Checks what a format read, and drops empty fields. */
export function toFindingSet(format: string, drafts: Draft[], notTaken: string[] = []): FindingSet {
  checkCount(drafts.length);
  const passages = notTaken.map((passage) => oneLine(passage, MAX_PASSAGE_LENGTH));
  return { format, findings: drafts.map(toFinding), ...(passages.length > 0 && { notTaken: passages }) };
}

/** A title is one line; the rest moves to the description. */
function toFinding({ title = '', description = '', original, ...rest }: Draft, index: number): Finding {
  const whole = description === title ? title : `${title}\n${description}`;
  const text = whole.replace(/\r\n?/g, '\n').trim();
  if (text.length > LIMITS.claimBytes) {
    throw inputError(`Finding ${index + 1} is over the limit of 100 kB. Shorten it.`);
  }
  if (!oneLine(text)) {
    throw inputError(`Finding ${index + 1} has no text. Give it a title, claim, message or description.`);
  }
  const [first = ''] = text.split('\n', 1);
  const fields = Object.entries({ description: text.slice(first.length).trim(), ...rest });
  return { title: first.trim(), ...Object.fromEntries(fields.filter(([, value]) => value)), original };
}
