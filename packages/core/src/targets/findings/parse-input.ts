import { textOf } from '../../json.js';
import { inputError, inputText, uncoloured } from '../input-text.js';
import { pick } from './fields.js';
import type { FindingSet } from './finding-set.js';
import { findingsFromJson } from './json/from-json.js';
import { parseJsonValues } from './json/split-json.js';
import { linesOf } from './text/blocks.js';
import { findingsFromText } from './text/from-text.js';
import { findingsFromRecords } from './text/records.js';
import { findingsFromTerminal } from './text/terminal.js';

/** A reader that goes before the general ones. Each method gives undefined for input that is not its own. */
export interface FirstReader {
  json(document: unknown): FindingSet | undefined;
  text(text: string): FindingSet | undefined;
}

// `[HUNCH] …`, `[1] …` and `[ ] …` open prose.
const JSON_START =
  /^\s*(?:\{|\[\s*(?:[{"'/]|\[\s*[[{"\]]|$|\]\s*(?:\[|$)|(?:-?\d|null|true|false)[^\]]*(?:\]\s*)?$))/;
const DIFF = /^(?:diff --(?:git|cc) |--- .*\n\+\+\+ .*\n@@ )/m;
/** A declaration, or a tag that another follows. Markdown may open with a few of HTML's. */
const XML =
  /^\s*(?:<!--[^>]*-->\s*)?<(?:\?xml|!doctype|html|(?!(?:details|summary|div|p|h\d|img|a|b|br|sub|picture)\b)[a-z][\w:.-]*(?:\s[^<>]*)?>\s*(?:<|$))/i;

/** Tells the format by content, and reads it. */
export function parseInput(input: string, first: FirstReader): FindingSet {
  const empty = 'The findings are empty. Check that the command that made them worked; no findings is [].';
  const text = uncoloured(inputText(input, empty), /^/);
  const json = jsonIn(text);
  return json ? fromJson(parseJsonValues(json), first) : fromText(text.replace(/\r\n?/g, '\n'), first);
}

function jsonIn(text: string): string | undefined {
  if (JSON_START.test(text)) return text;
  // `go vet -json` names each package above its findings.
  if (/^(?:# \S+\r?\n){1,9}\{/.test(text)) return text.replace(/^# \S+/gm, '');
  return fencedJson(text);
}

/** The JSON of a model's answer: one fenced block, with no list or heading of findings around it. */
function fencedJson(text: string): string | undefined {
  const [before = '', json = '', after = '', ...more] = text.split(/^```(?:json[lc]?)?[ \t]*$/im, 4);
  if (more.length || !JSON_START.test(json) || /^ ?(?:[-*+]|\d+[.)]|#{2,6}) /m.test(before + after))
    return undefined;
  return !before.trim() || /^\s*\[|"findings"/.test(json) ? json : undefined;
}

function fromJson(documents: unknown[], first: FirstReader): FindingSet {
  const last = documents.at(-1);
  // What `claude -p` wraps an answer in, alone or at the end of a stream.
  if (pick(last, 'type') === 'result' && pick(last, 'sessionid')) {
    if (pick(last, 'iserror')) throw inputError('The review that made these findings failed. Run it again.');
    const answer = pick(last, 'structuredoutput');
    return answer ? fromJson([answer], first) : parseInput(textOf(pick(last, 'result')), first);
  }
  const sets = documents.flatMap((document) => first.json(document) ?? []);
  if (sets.length && documents.length > 1)
    throw inputError('The input holds several reports. Give one at a time.');
  return sets[0] ?? findingsFromJson(documents);
}

function fromText(text: string, first: FirstReader): FindingSet {
  const head = text.slice(0, 100_000);
  if (head.includes('\0') || XML.test(head)) {
    throw inputError(
      'The findings are in a format that refute cannot read. Save them as SARIF, JSON or CSV, or in a file of Checkstyle XML.',
    );
  }
  const own = first.text(text);
  if (own) return own;
  // A review may quote a diff in a fence.
  const [unfenced = ''] = head.split('```', 1);
  if (DIFF.test(unfenced)) throw inputError('This is a diff, not findings. Review it with refute --pr.');
  // Output pasted from a chat comes in a fence.
  const pasted = /^\s*```\w*\n(.*)\n```\s*$/s.exec(text)?.[1] ?? text;
  const lines = linesOf(pasted);
  return findingsFromRecords(pasted) ?? findingsFromTerminal(lines) ?? findingsFromText(text);
}
