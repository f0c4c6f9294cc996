import { isObject, type JsonObject, textOf } from '../../../json.js';
import { oneLine } from '../../../text.js';
import { inputError } from '../../input-text.js';
import { hasText, pick, textsOf } from '../fields.js';
import {
  checkCount,
  type Draft,
  type FindingSet,
  locationOf,
  scanFailed,
  toFindingSet,
} from '../finding-set.js';
import { isAllClear, isStatus } from '../no-finding.js';
import { isFileName } from '../prose.js';
import { readEntry } from '../read-entry.js';
import { type Entry, findEntries } from './find-entries.js';
import { saysFailed } from './names.js';
import { isSarif, readSarif } from './sarif.js';
import { scanErrors } from './scan-errors.js';

/** A word in a key that speaks of a place: `srcFile`, `line_no`, `span`. */
const PLACE_KEY =
  /(?:^|[^a-z])(?:file|filename|path|line|lineno|loc|location|pos|position|span|offset)s?(?![a-z])/;
const TO_SARIF = 'Have the tool write SARIF';

/** The findings of one JSON document, or of a stream of them. */
export function findingsFromJson(documents: unknown[]): FindingSet {
  if (documents.some(isSarif)) {
    if (documents.length > 1) throw inputError('The input holds several SARIF logs. Give one at a time.');
    return readSarif(documents[0]);
  }
  const entries: Entry[] = [];
  for (const document of documents) {
    for (const entry of entriesOf(document)) checkCount(entries.push(entry));
  }
  const drafts = entries.flatMap((entry, index) => readDraft(entry, index + 1) ?? []);
  const errors = scanErrors(documents, new Set(drafts.map(({ original }) => original)));
  if (!drafts.length && errors[0]) throw scanFailed(errors[0]);
  return toFindingSet(entries[0]?.tool?.format ?? 'json', drafts, errors);
}

function entriesOf(document: unknown): Entry[] {
  if (pick(document, 'documentationurl') && pick(document, 'message') && !pick(document, 'path')) {
    throw inputError('This is an error from GitHub, not review comments. Check the request that fetched it.');
  }
  const entries = findEntries(document, { key: '', kind: 'findings' });
  // With no place, `{ "type": "error", "message": … }` is about the run.
  const isFailure =
    isObject(document) && (saysFailed(document) || document.error) && !readEntry(document).location;
  if (isFailure) return entries?.filter(({ value }) => value !== document) ?? [];
  if (entries) return entries;
  throw inputError(
    `The JSON holds no findings that refute can read. ${TO_SARIF}, or give a list of objects with a title, file and line.`,
  );
}

function readDraft({ value, file, line, base, tool, parent, key }: Entry, number: number): Draft | undefined {
  const general = { ...readEntry(value, file), base: textsOf(value, 'base')[0] ?? base };
  const entry = isObject(value) ? value : {};
  const amended = tool?.amend ? tool.amend({ entry, draft: general, parent, key }) : {};
  if (!amended) return undefined;
  const draft = { ...general, ...amended };
  const text = `${draft.title}\n${draft.description ?? ''}`.trim();
  if (draft.location) draft.location = locationOf(draft.location.file, draft.location.line ?? line);
  else if (tool ? isStatus(text) : isAllClear(text)) return undefined;

  const cure = `${TO_SARIF}${tool?.sarif ? `, as in ${tool.sarif}` : ''}`;
  // A badge alone has text, and says nothing.
  if (!text && (hasText(value) || isTallyEntry(entry))) return undefined;
  if (!text)
    throw inputError(`Finding ${number} has no text. ${cure}, or give it a title, message or description.`);
  const unread = draft.location || amended.base ? undefined : placeKey(entry);
  if (unread) {
    throw inputError(
      `Finding ${number} has a place that refute cannot read, in "${oneLine(unread, 60)}". ${cure}, or give it a file and a line.`,
    );
  }
  return draft;
}

/** A list may close with its own count. */
function isTallyEntry(entry: JsonObject): boolean {
  const values = Object.values(entry);
  return values.length > 0 && values.every((value) => isStatus(textOf(value)));
}

/** A field that looks like a place, and is filled in. */
function placeKey(entry: JsonObject): string | undefined {
  const isFilled = (value: unknown): boolean =>
    typeof value === 'object' && value !== null
      ? Object.values(value).some(isFilled)
      : Boolean(value) && value !== true;
  const words = (key: string): string => key.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();
  return Object.keys(entry).find(
    (key) => (PLACE_KEY.test(words(key)) && isFilled(entry[key])) || isPlaceLike(entry[key]),
  );
}

/** An object with a file's name and a number, whatever it calls them. */
function isPlaceLike(value: unknown): boolean {
  const values = isObject(value) ? Object.values(value) : [];
  return (
    values.some(Number.isInteger) &&
    values.some((each) => /^[^\s:]+$/.test(textOf(each)) && isFileName(textOf(each)))
  );
}
