import { isObject, type JsonObject, lineOf, textOf } from '../../json.js';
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
  /** The first line of each passage of prose that stood beside the findings and was not taken as one. */
  notTaken?: string[];
}

/** A finding as a format reads it, before it is tidied and checked. */
export type Draft = { [Field in keyof Finding]?: Finding[Field] | undefined };

/** One JSON format of findings. */
export interface JsonFormat {
  name: string;
  /** The findings in a document, or undefined where it is not of this format. */
  read(document: unknown): Draft[] | undefined;
}

/** The value at a path of keys, or undefined where the path breaks off. */
export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (inner, key) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined),
    value,
  );
}

/** A list whose entries are all objects that pass `test`; an empty one has no format to tell. */
export function listOf(value: unknown, test: (entry: JsonObject) => unknown): JsonObject[] | undefined {
  const fits = Array.isArray(value) && value.length && value.every((entry) => isObject(entry) && test(entry));
  return fits ? value : undefined;
}

export function locationOf(file: unknown, line: unknown): Location | undefined {
  return textOf(file) ? { file: textOf(file), line: lineOf(line) } : undefined;
}

export function checkCount(findings: number): void {
  if (findings > LIMITS.findings) {
    throw inputError('The input is over the limit of 10,000 findings. Split it into several runs.');
  }
}

/** Checks what a format read, and drops empty fields. A title is one line; the rest moves to the description. */
export function toFindingSet(format: string, drafts: Draft[]): FindingSet {
  checkCount(drafts.length);
  const findings = drafts.map(({ title = '', description = '', original, ...rest }, index): Finding => {
    const text = [title, description === title ? '' : description].join('\n').replace(/\r\n?/g, '\n').trim();
    if (text.length > LIMITS.claimBytes) {
      throw inputError(`Finding ${index + 1} is over the limit of 100 kB. Shorten it.`);
    }
    const [first = ''] = text.split('\n', 1);
    if (!oneLine(text)) {
      throw inputError(`Finding ${index + 1} has no text. Give it a title, claim, message or description.`);
    }
    const fields = Object.entries({ description: text.slice(first.length).trim(), ...rest });
    return { title: first.trim(), ...Object.fromEntries(fields.filter(([, value]) => value)), original };
  });
  return { format, findings };
}
