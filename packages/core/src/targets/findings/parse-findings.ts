import { textOf } from '../../json.js';
import { inputError, inputText, uncoloured } from '../input-text.js';
import { type Draft, dig, type FindingSet, type JsonFormat, toFindingSet } from './format.js';
import { eslint } from './formats/eslint.js';
import { github } from './formats/github.js';
import { plain } from './formats/plain.js';
import { rdjson } from './formats/rdjson.js';
import { refuteReport } from './formats/refute-report.js';
import { sarif } from './formats/sarif.js';
import { semgrep } from './formats/semgrep.js';
import { parseJsonValues } from './split-json.js';
import { findingsFromText } from './text/from-text.js';

/** The first that knows a document reads it. */
const FORMATS: JsonFormat[] = [refuteReport, sarif, eslint, semgrep, rdjson, github, plain];

// `[HUNCH] …`, `[1] …` and `[ ] …` open prose.
const JSON_START =
  /^\s*(?:\{|\[\s*(?:[{"'/]|\[\s*[[{"\]]|$|\]\s*(?:\[|$)|(?:-?\d|null|true|false)[^\]]*(?:\]\s*)?$))/;
const DIFF = /^(?:diff --(?:git|cc) |--- .*\r?\n\+\+\+ .*\r?\n@@ )/m;
// A file's name on a line of its own would be a claim, and its messages would have no place.
const LINTER_TABLE = /^\S.*\r?\n +\d+:\d+ +(?:error|warning) {2}/m;

/** Findings in any known format, told by content. For CSV, see `findingsFromRows`. */
export function parseFindings(input: string): FindingSet {
  const empty = 'The findings are empty. Check that the command that made them worked; no findings is [].';
  const text = uncoloured(inputText(input, empty), /^/);
  const json = JSON_START.test(text) ? text : fencedJson(text);
  if (json) return fromJson(parseJsonValues(json));
  const head = text.slice(0, 100_000);
  if (head.includes('\0') || /^\s*<(?:\?xml|!doctype|html|checkstyle|testsuite)/i.test(head)) {
    throw inputError(
      'The findings are in a format that refute cannot read. Save them as SARIF, JSON or CSV.',
    );
  }
  // A review may quote either in a fence.
  const [unfenced = ''] = head.split('```', 1);
  if (DIFF.test(unfenced)) throw inputError('This is a diff, not findings. Review it with refute --pr.');
  if (LINTER_TABLE.test(unfenced)) {
    throw inputError("This is a linter's output for a terminal. Ask it for JSON, as in eslint -f json.");
  }
  return findingsFromText(text);
}

/** The JSON of a model's answer: one fenced block, with no list or heading of findings around it. */
function fencedJson(text: string): string | undefined {
  const [before = '', json = '', after = '', ...more] = text.split(/^```(?:json[lc]?)?[ \t]*$/im, 4);
  if (more.length || !JSON_START.test(json) || /^ ?(?:[-*+]|\d+[.)]|#{2,6}) /m.test(before + after))
    return undefined;
  return !before.trim() || /^\s*\[|"findings"/.test(json) ? json : undefined;
}

function fromJson(values: unknown[]): FindingSet {
  const [first] = values;
  // What `claude -p --output-format json` wraps an answer in.
  if (values.length === 1 && dig(first, 'type') === 'result' && dig(first, 'session_id')) {
    if (dig(first, 'is_error')) throw inputError('The review that made these findings failed. Run it again.');
    const answer = dig(first, 'structured_output');
    return answer ? fromJson([answer]) : parseFindings(textOf(dig(first, 'result')));
  }
  const documents = values.map(readDocument);
  const logs = documents.filter(({ format }) => format === sarif).length;
  if (logs && values.length > 1) throw inputError('The input holds several SARIF logs. Give one at a time.');
  const name =
    documents.find(({ drafts }) => drafts.length)?.format.name ?? documents[0]?.format.name ?? plain.name;
  const set = toFindingSet(
    name,
    documents.flatMap(({ drafts }) => drafts),
  );
  return logs ? { ...set, document: first } : set;
}

function readDocument(document: unknown): { format: JsonFormat; drafts: Draft[] } {
  for (const format of FORMATS) {
    const drafts = format.read(document);
    if (drafts) return { format, drafts };
  }
  throw inputError('The JSON holds no findings. Give a list of them, or an object with a "findings" list.');
}
