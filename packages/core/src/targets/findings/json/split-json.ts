import { oneLine } from '../../../text.js';
import { inputError } from '../../input-text.js';
import { checkCount } from '../finding-set.js';

const MAX_DEPTH = 200;
/** Brackets and commas: more than 64 MiB of SARIF holds. Parsing far more would run out of memory. */
const MAX_MARKS = 8_000_000;
const LIST_KEY = /^"(?:findings|results|diagnostics|issues|claims|comments)"$/i;

/** The values of a JSON text: one, one a line, or one after another as `jq` and `gh --paginate` write them. */
export function parseJsonValues(text: string): unknown[] {
  return findValues(text).map(([start, end]) => {
    try {
      return JSON.parse(text.slice(start, end));
    } catch (error) {
      const { message } = error as Error;
      const offset = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
      throw brokenJson(
        text,
        start + offset,
        oneLine(message.replace(/ in JSON at .*| is not valid JSON$/s, ''), 100),
      );
    }
  });
}

/** Where each value starts and ends. It counts findings on the way, to refuse too many before they take up memory. */
function findValues(text: string): [number, number][] {
  const values: [number, number][] = [];
  let depth = 0;
  let start = 0;
  let marks = 0;
  let stringStart = 0;
  let stringEnd = 0;
  /** The depth of the list of findings that is open, and of an ESLint file's messages inside it. */
  let list = 0;
  let messages = 0;
  let entries = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === ' ' || char === '\n' || char === '\r' || char === '\t') continue;
    if (char === '{' || char === '[') {
      if (!depth++) start = at;
      if (depth > MAX_DEPTH || ++marks > MAX_MARKS) throw tooComplex();
      if (char === '{' || depth > 4) continue;
      const key = text.slice(stringStart, stringEnd);
      if (!list && (depth === 1 || LIST_KEY.test(key))) list = depth;
      else if (list && key === '"messages"') {
        messages = depth;
        // The comma after a file stands for its first message, if it has one.
        if (/^\s*\]/.test(text.slice(at + 1, at + 20))) entries--;
      }
    } else if (!depth) {
      // Streams part their values with these.
      if (char !== '\x1e' && char !== '\0') throw brokenJson(text, at, 'other text follows it');
    } else if (char === '}' || char === ']') {
      if (depth === list) list = 0;
      if (depth === messages) messages = 0;
      if (!--depth) checkCount(values.push([start, at + 1]));
    } else if (char === ',') {
      if (++marks > MAX_MARKS) throw tooComplex();
      if (depth === list || depth === messages) checkCount(++entries);
    } else if (char === '"') {
      stringStart = at;
      at = closingQuote(text, at);
      stringEnd = at + 1;
    }
  }
  if (depth) values.push([start, text.length]);
  return values;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2) return at;
  }
  return text.length;
}

function tooComplex(): Error {
  return inputError('The JSON is too large or too deeply nested. Keep only the findings.');
}

function brokenJson(text: string, offset: number, problem: string): Error {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return inputError(
    `The findings are broken JSON, from line ${line}: ${problem}. Mend the file or make it again.`,
  );
}
