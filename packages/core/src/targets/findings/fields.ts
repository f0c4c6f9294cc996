import { isObject, type JsonObject, textOf } from '../../json.js';

/** The names that sources give each field, best first, as `fieldName` spells them. `a.b` is `b` inside `a`. */
const NAMES = {
  title: `title claim finding summary headline issue problem message msg issuetext text comment statement
    extra.message message.text ruledescription shortmessage failure diagnosticmessage.message advisory.title
    vulnerability.description mostrecentinstance.message.text`,
  detail: `description desc body details detail content explanation rationale reasoning exploitscenario
    failurescenario impact evidence errordetail longmessage codegeninstructions promptforaiagent content.body`,
  file: `file path filepath filename absolutefilepath relativepath uri location codelocation where place pos posn
    files locations`,
  line: 'startline linestart line linenumber lineno linenum lines linerange row start begin range positions',
  quote: 'quote snippet codesnippet symbol function anchor extra.lines sourcelines errorcontext',
  severity: 'severity issueseverity level priority risk extra.severity rule.severity',
  rule: `rule ruleid rule.id rule.name rulename rulenames checkid checkname check testid messageid copname code.value
    code.code fromlinter linter vulnerabilityid warningtype diagnosticname identifier patternid option category`,
  base: 'base cwd workingdirectory workingdir basepath basedir rootdir projectroot metadata.cwd scaninfo.apppath',
  other: 'id no code confidence label status column recommendation fix suggestion',
};
export type Field = keyof typeof NAMES;

const FIELDS = Object.keys(NAMES) as Field[];
const PATHS = new Map(
  FIELDS.map((field) => [field, NAMES[field].split(/\s+/).map((path) => path.split('.'))]),
);
const FIELD_BY_NAME = new Map(
  FIELDS.flatMap((field) => NAMES[field].split(/\s+/).map((name) => [name, field])),
);

const MAX_NAME_LENGTH = 100;
const named = new WeakMap<JsonObject, Map<string, unknown>>();

/** `File Path`, `file_path` and `filePath` are one name. */
export function fieldName(key: string): string {
  return key
    .slice(0, MAX_NAME_LENGTH)
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
}

/** Which field a key or a column heading names. */
export function fieldOf(key: string): Field | undefined {
  return FIELD_BY_NAME.get(fieldName(key));
}

export function isTextField(key: string): boolean {
  return fieldOf(key) === 'title' || fieldOf(key) === 'detail';
}

/** An object's values by `fieldName`. */
export function byName(object: JsonObject): Map<string, unknown> {
  let fields = named.get(object);
  if (!fields) {
    fields = new Map(Object.entries(object).map(([key, value]) => [fieldName(key), value]));
    named.set(object, fields);
  }
  return fields;
}

/** The value at a path of names, or undefined where the path breaks off. */
export function pick(value: unknown, ...names: string[]): unknown {
  return names.reduce((inner, name) => (isObject(inner) ? byName(inner).get(name) : undefined), value);
}

/** A list stands for its primary item, or else its first. */
export function mainOf(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  return value.find((item) => isObject(item) && item.is_primary === true) ?? value[0];
}

/** What an entry gives for a field, best first. */
export function valuesOf(entry: unknown, field: Field): unknown[] {
  const paths = PATHS.get(field) ?? [];
  return paths.map((path) => pick(entry, ...path)).filter((value) => value != null);
}

export function textsOf(entry: unknown, field: Field): string[] {
  return valuesOf(entry, field).map(textOf).filter(Boolean);
}

export function hasText(entry: unknown): boolean {
  return textsOf(entry, 'title').length > 0 || textsOf(entry, 'detail').length > 0;
}

/** A label such as a rule or a severity, which may be a number or the first of several. */
export function labelOf(value: unknown): string {
  const main = mainOf(value);
  return typeof main === 'number' ? `${main}` : textOf(main);
}
