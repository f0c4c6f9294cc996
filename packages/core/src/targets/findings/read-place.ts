import { isObject, type JsonObject, lineOf, textOf } from '../../json.js';
import { byName, mainOf, pick, valuesOf } from './fields.js';
import { isFileName, parsePlace } from './prose.js';

/** What an entry says of its place. Any part may be missing. */
export interface EntryLocation {
  file: string | undefined;
  line: number | null;
  quote: string | undefined;
}

/** Fields whose object says where the finding is. */
const HOLDER =
  /^(?:(?:code|primary|physical|source|text|line|start|begin)?(?:loc|locations?|pos|positions?|range|region|spans?)|start|begin|caret|lines|labels|files?|path|place|where|causemetadata|diagnosticmessage|mostrecentinstance)$/;
/** Fields that hold a file in some tools and something else in others, so that the value must look like one. */
const MAYBE_FILE =
  /^(?:source|target|name|component|(?:source|src|target|abs|rel|new)(?:file|path)\w*|file\w+)$/;
/** Spellings of a line beyond the usual names: `line_from`, `beginLine`, `file_line_range`. */
const OTHER_LINE =
  /^(?:start|begin|first|from|file|source|new)?(?:line|row|ln)(?:no|nr|num|number|start|begin|from|range)?$/;
const MAX_DEPTH = 4;

/** The file and the line may each be on the entry, or in an object under it. */
export function readPlace(entry: JsonObject): EntryLocation {
  const holders = holdersOf(entry, MAX_DEPTH);
  const written = holders.flatMap((holder) => valuesOf(holder, 'file')).map((value) => textOf(mainOf(value)));
  const places = written.filter(Boolean).map(parsePlace);
  const files = places.flatMap(({ location }) => location?.file ?? []);
  const line =
    holders.map(lineIn).find(Boolean) ?? places.find(({ location }) => location?.line)?.location?.line;
  return {
    file: files.find(isFileName) ?? holders.map(maybeFile).find(Boolean) ?? files[0],
    line: line ?? null,
    quote: places[0]?.quote,
  };
}

/** The entry, then the objects under it that hold a place. */
function holdersOf(entry: JsonObject, depth: number): JsonObject[] {
  if (!depth) return [entry];
  const inner = matching(entry, HOLDER).map(mainOf).filter(isObject);
  return [entry, ...inner.flatMap((holder) => holdersOf(holder, depth - 1))];
}

function matching(object: JsonObject, names: RegExp): unknown[] {
  return [...byName(object)].filter(([name]) => names.test(name)).map(([, value]) => value);
}

function maybeFile(holder: JsonObject): string | undefined {
  const hasLine = Boolean(lineIn(holder));
  const isFile = (text: string): boolean =>
    isFileName(text) && !/\s|^https?:/.test(text.split(/[\\/]/).at(-1) ?? '');
  // Beside a line, `source` is as often a rule such as `demo.Rule`: it takes a folder too.
  return matching(holder, MAYBE_FILE)
    .map(textOf)
    .find((text) => isFile(text) && !/^https?:|\n/.test(text) && (!hasLine || /[\\/]/.test(text)));
}

/** From `12`, `"L12-14"` or `[12, 14]`. A position with a `character` is the Language Server Protocol's, counted from 0. */
export function lineIn(holder: JsonObject): number | null {
  const [line, character] = [pick(holder, 'line'), pick(holder, 'character')];
  if (typeof line === 'number' && typeof character === 'number' && !valuesOf(holder, 'file').length) {
    return lineOf(line + 1);
  }
  const values = [...valuesOf(holder, 'line'), ...matching(holder, OTHER_LINE)].map(mainOf);
  return (
    values.map((value) => lineOf(typeof value === 'string' ? numberIn(value) : value)).find(Boolean) ?? null
  );
}

/** The first number in a cell, however a spreadsheet formats it: `1,400`, `1 400` or `1.4E+03`. */
function numberIn(cell: string): string | undefined {
  const text = cell.slice(0, 100).normalize('NFKC').trim();
  if (/^\d\d?[,. ']\d{3}$/.test(text)) return text.replace(/\D/, '');
  // A `range` may be one of versions.
  if (/^[<>=^]/.test(text)) return undefined;
  return /\d[.,]\d+e\+?\d+|\d+/i.exec(text)?.[0].replace(',', '.');
}
