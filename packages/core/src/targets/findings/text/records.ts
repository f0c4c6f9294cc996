import { checkCount, type FindingSet, toFindingSet } from '../finding-set.js';
import { isStatus } from '../no-finding.js';
import { readEntry } from '../read-entry.js';

const FILE_AND_LINE = /^File: +\S.*\nLines?: +\d/m;
const RULE = /^[-=_─━]{8,}[ \t]*$/m;
const LABEL = /^([A-Z][\w ]{1,25}):(?: +(.*))?$/;

/** Findings as blocks of `Label: value` lines, between rules or empty lines. Undefined for any other text. */
export function findingsFromRecords(text: string): FindingSet | undefined {
  if (!FILE_AND_LINE.test(text)) return undefined;
  const chunks = text.split(RULE.test(text) ? RULE : '\n\n').map((chunk) => chunk.trim());
  const records = chunks.filter((chunk) => FILE_AND_LINE.test(chunk));
  const isRecord = (chunk: string): boolean =>
    LABEL.test(firstLine(chunk)) && chunk.split(/^File: /m, 3).length === 2;
  if (!records.every(isRecord)) return undefined;
  checkCount(records.length);
  const others = chunks.filter((chunk) => chunk && !FILE_AND_LINE.test(chunk)).map(firstLine);
  const drafts = records.map((record) => readEntry(fieldsOf(record)));
  // Under a heading, the fields are a Markdown review's.
  if (drafts.some(({ title, description }) => !title && !description)) return undefined;
  return toFindingSet(
    'records',
    drafts,
    others.filter((line) => !isStatus(line)),
  );
}

function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

/** A value runs on to the next label, or to a wide gap. */
function fieldsOf(record: string): Record<string, string> {
  const fields = new Map<string, string>();
  let label = '';
  for (const line of record.split('\n')) {
    const [, name, value = ''] = LABEL.exec(line) ?? [];
    const opens = name !== undefined && !fields.has(name);
    if (opens) label = name;
    fields.set(label, opens ? value : `${fields.get(label)}\n${line}`);
  }
  return Object.fromEntries(
    [...fields].map(([name, value]) => [name, value.trim().split('\n\n\n', 1)[0] ?? '']),
  );
}
