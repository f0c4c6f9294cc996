import { isObject, type JsonObject, textOf } from '../../../json.js';
import { fieldName, fieldOf, hasText, pick, textsOf } from '../fields.js';
import { checkCount } from '../finding-set.js';
import { isFileName, readProse } from '../prose.js';
import { readPlace } from '../read-place.js';
import { isEvent, isSettled, isThread, type KeyKind, kindOfKey } from './names.js';
import { type Tool, toolOf } from './tools.js';

/** What a value inherits from the objects and keys above it. */
export interface Above {
  file?: string | undefined;
  line?: number | null | undefined;
  base?: string | undefined;
  tool?: Tool | undefined;
  parent?: JsonObject;
  key: string;
  kind: KeyKind;
}

/** One finding, not yet read. */
export interface Entry extends Above {
  value: unknown;
}

interface List {
  kind: KeyKind;
  entries: Entry[];
}

/** The findings in JSON of any nesting. Undefined where it holds no list of them, not even an empty one. */
export function findEntries(value: unknown, above: Above): Entry[] | undefined {
  if (Array.isArray(value)) return inList(value, above);
  return isObject(value) ? inObject(value, above, false) : undefined;
}

function inList(list: unknown[], above: Above): Entry[] | undefined {
  const isNamed = above.kind === 'findings' || (above.kind === 'remarks' && !fieldOf(above.key));
  // In a list of findings, an item that cannot be read must not go missing.
  const holdsFindings = isNamed || list.some((item) => hasText(item) || hasLine(item));
  if (!list.length) return above.kind === 'remarks' || isNamed || isFileName(above.key) ? [] : undefined;
  let entries: Entry[] | undefined;
  for (const item of list) {
    const inner = isObject(item) ? inObject(item, above, true) : findEntries(item, above);
    const found = inner ?? (holdsFindings ? [toEntry(item, above)] : undefined);
    if (!found) continue;
    entries ??= [];
    for (const entry of found) checkCount(entries.push(entry));
  }
  return entries;
}

function inObject(object: JsonObject, above: Above, isItem: boolean): Entry[] | undefined {
  if (!Object.keys(object).length) return above.kind === 'findings' && !isItem ? [] : undefined;

  const itself = hasText(object) ? [toEntry(object, above)] : undefined;
  if (itself && isPlainlyFinding(object)) return isSettled(object) ? [] : itself;

  const lists = listsIn(object, above);
  // A finding may have lists of its own, such as its references.
  const isTitled = Boolean(pick(object, 'title') ?? pick(object, 'message'));
  const isGroup = lists.some(
    ({ kind, entries }) =>
      (kind === 'findings' && (!isTitled || entries.length > 0)) || entries.some(isPlaced),
  );
  if (!isGroup && isSettled(object)) return [];
  if (!isGroup && isEvent(object)) return readProse(textOf(object.body)).location?.line ? itself : [];
  if (!lists.length) return toolOf(object)?.lists ? [] : itself;
  if (itself && isItem && !isGroup) return itself;

  // Beside a list that is surely of findings, another counts only where it names lines.
  const isSure = lists.some(({ kind }) => kind === 'findings');
  const entries = lists.flatMap(({ kind, entries }) =>
    isSure && kind !== 'findings' ? entries.filter(isPlaced) : entries,
  );
  // Texts in several fields of one item are the parts of one finding.
  const parts = entries.filter(({ value, key }) => object[key] === value);
  if (isItem && parts.length > 1) return [toEntry(object, above)];
  return isThread(object) ? entries.slice(0, 1) : entries;
}

/** Whether an object with text is one finding, whatever lists it carries. */
function isPlainlyFinding(object: JsonObject): boolean {
  if (Array.isArray(pick(object, 'findings'))) return false;
  const has = (name: string): boolean => pick(object, name) != null;
  return (
    hasLine(object) || has('location') || has('claim') || (has('title') && has('file') && has('comments'))
  );
}

/** The lists of findings under an object, however deep. */
function listsIn(object: JsonObject, above: Above): List[] {
  const own = toolOf(object);
  const only = own?.lists ?? (Array.isArray(pick(object, 'findings')) ? ['findings'] : undefined);
  const { file = above.file, line } = readPlace(object);
  const inherited = {
    line: isThread(object) ? line : above.line,
    base: textsOf(object, 'base')[0] ?? above.base,
    tool: own ?? above.tool,
    parent: object,
  };
  const hasResults = Object.keys(object).some((key) => kindOfKey(fieldName(key)) === 'findings');

  return Object.entries(object).flatMap(([key, value]): List[] => {
    if (typeof value !== 'object' || (only && !only.includes(fieldName(key)))) return [];
    const isFile = isFileName(key);
    const kind = only || isFile ? 'findings' : kindOfKey(fieldName(key));
    // Beside results, errors are the scan's own.
    if (kind === 'aside' || (kind === 'errors' && hasResults)) return [];
    // Go writes an empty list as null, and its keys in capitals.
    const content = value === null && /^[A-Z]/.test(key) ? [] : value;
    const entries = findEntries(content, { ...inherited, file: isFile ? key : file, key, kind });
    if (kind === 'errors')
      return Array.isArray(value) || entries ? [{ kind, entries: entries?.filter(isPlaced) ?? [] }] : [];
    return entries ? [{ kind, entries }] : [];
  });
}

function toEntry(value: unknown, above: Above): Entry {
  return { ...above, value, tool: (isObject(value) ? toolOf(value) : undefined) ?? above.tool };
}

function hasLine(value: unknown): boolean {
  return isObject(value) && readPlace(value).line !== null;
}

function isPlaced(entry: Entry): boolean {
  return hasLine(entry.value);
}
