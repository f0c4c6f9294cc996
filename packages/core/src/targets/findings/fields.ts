import { choiceOf, isObject, type JsonObject, lineOf, textOf } from '../../json.js';
import { CONFIDENCE_LABELS } from './finding.js';
import { type Draft, locationOf } from './format.js';
import { parsePlace, readProse } from './place.js';

/** The usual names of each field, best first, as `fieldName` spells them. */
const NAMES = {
  title: 'title claim finding summary headline issue problem message msg issuetext text comment statement',
  detail:
    'description desc body details detail content explanation rationale reasoning exploitscenario failurescenario impact evidence',
  file: 'file path filepath filename absolutefilepath relativepath uri location codelocation where place pos files locations',
  line: 'startline linestart line linenumber lineno linenum lines linerange row start begin range positions',
  quote: 'quote snippet codesnippet symbol function anchor',
  severity: 'severity issueseverity level priority risk',
  rule: 'rule ruleid checkid checkname testid category',
  other: 'id no code confidence label status column recommendation fix suggestion',
};
type Field = keyof typeof NAMES;

/** `File Path`, `file_path` and `filePath` are one name. */
export function fieldName(key: string): string {
  return key.toLowerCase().replace(/[^a-z\d]/g, '');
}

const FIELDS = Object.fromEntries(
  Object.entries(NAMES).map(([field, names]) => [field, names.split(' ')]),
) as Record<Field, string[]>;

/** Which field a key or a column heading names. */
export function fieldOf(key: string): Field | undefined {
  const name = fieldName(key.slice(0, 100));
  return (Object.keys(FIELDS) as Field[]).find((field) => FIELDS[field].includes(name));
}

export function isTextField(key: string): boolean {
  return fieldOf(key) === 'title' || fieldOf(key) === 'detail';
}

/** An entry with the usual field names in any case, or a sentence. */
export function readEntry(entry: unknown): Draft {
  if (!isObject(entry)) return { ...readProse(textOf(entry)), title: textOf(entry), original: entry };
  const fields = byName(entry);
  const texts = (field: Field): string[] => valuesOf(fields, field).map(textOf).filter(Boolean);
  const [title = textOf(fields.get('name')), ...more] = texts('title');
  const description = [...new Set([title, ...more, ...texts('detail')])].slice(1).join('\n');
  // `code` is a rule to linters (F401), and a snippet to reviewers.
  const code = textOf(fields.get('code'));
  const isRule = /^[\w/-]+$/.test(code);
  const place = readPlace(fields);
  const prose = place.location ? {} : readProse(`${title}\n${description}`);
  return {
    title,
    description,
    location: place.location ?? prose.location,
    quote: texts('quote')[0] ?? ((!isRule && code) || place.quote) ?? prose.quote,
    severity: valuesOf(fields, 'severity')
      .map((value) => (typeof value === 'number' ? `${value}` : textOf(value)))
      .find(Boolean),
    rule: texts('rule')[0] ?? (isRule ? code : undefined),
    confidence:
      ['confidence', 'label', 'status']
        .map((name) => choiceOf(fields.get(name), CONFIDENCE_LABELS))
        .find(Boolean) ?? prose.confidence,
    original: entry,
  };
}

function firstOf(value: unknown): unknown {
  return Array.isArray(value) ? value[0] : value;
}

function byName(entry: JsonObject): Map<string, unknown> {
  return new Map(Object.entries(entry).map(([key, value]) => [fieldName(key), value]));
}

function valuesOf(fields: Map<string, unknown>, field: Field): unknown[] {
  return FIELDS[field].map((name) => fields.get(name)).filter((value) => value != null);
}

/** The file and the line may each be on the entry or in an object under it. */
function readPlace(fields: Map<string, unknown>): Draft {
  const values = valuesOf(fields, 'file').map(firstOf);
  const inner = values.filter(isObject).map(byName);
  const places = [...values, ...inner.flatMap((nested) => valuesOf(nested, 'file'))]
    .map(textOf)
    .filter(Boolean)
    .map(parsePlace);
  const [{ location, quote } = {}] = places;
  const line =
    [fields, ...inner].map(readLine).find(Boolean) ??
    places.find((place) => place.location?.line)?.location?.line;
  return { location: locationOf(location?.file, line), quote };
}

/** From `12`, `"L12-14"`, `[12, 14]` or `{ start: { line: 12 } }`. */
function readLine(fields: Map<string, unknown>): number | null {
  for (const value of valuesOf(fields, 'line')) {
    const first = firstOf(value);
    const line = isObject(first)
      ? readLine(byName(first))
      : lineOf(typeof first === 'string' ? numberIn(first) : first);
    if (line) return line;
  }
  return null;
}

/** The first number in a cell, however a spreadsheet formats it: `1,400`, `1 400` or `1.4E+03`. */
function numberIn(cell: string): string | undefined {
  const text = cell.slice(0, 100).normalize('NFKC').trim();
  if (/^\d\d?[,. ']\d{3}$/.test(text)) return text.replace(/\D/, '');
  return /\d[.,]\d+e\+?\d+|\d+/i.exec(text)?.[0].replace(',', '.');
}
