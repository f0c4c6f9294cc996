import { type Draft, locationOf } from './finding-set.js';

// A word that may be a path, then perhaps a line: `:12`, `#L12`, ` line 12` or `(12`.
const PLACE =
  /(?<![^\s([*"'`])((?:[a-z]:[\\/])?[\p{L}\p{N}_.@~$/\\-][\p{L}\p{N}_.@~$+/\\[\]-]{0,300})`?(?:(?::L?|#L|,? \(?(?:at |on |around |near )?lines? |\()(\d{1,9}))?/giu;
// A name needs an extension: `10:30` and `localhost:3000` are not places.
const FILE_NAME = /\.[a-z]\w{0,9}$|(?:^|\/)(?:(?:Docker|Container|Make|Gem|Rake|Jenkins)file)$/i;
/** What stands before the path in a link to a line on GitHub. */
const PERMALINK = /https:\/\/github\.com\/[\w.-]+\/[\w.-]+\/blob\/[\da-f]+\//g;
const HOST = /^[^/]+\.(?:com|org|net|io|dev|local)$/i;

/** Whether a name, with any folders before it, looks like a file's. */
export function isFileName(name: string): boolean {
  return name.length <= 1000 && FILE_NAME.test(name) && !HOST.test(name);
}

/** A field that holds only a place: `src/a.ts:12`, `src/a.ts:12-20`, `src/a.ts#L12` or `src/a.ts (symbol)`. */
export function parsePlace(field: string): Draft {
  const written = field.slice(0, 1000).trim();
  // As refute's reports write it: the place, then code in backticks.
  const [, before, code] = /^(?:([^`]*[^`\s]) )?`(.+)`$/.exec(written) ?? [];
  if (before) return { ...parsePlace(before), quote: code };
  if (code && !/^[^\s(]+(?:[./]\w|:\d)/.test(code)) return { quote: code };
  const text = written.replaceAll('`', '');
  const [, place = text, symbol] = /^(.+?)(?: \((?!lines? \d)(.+)\)|::(.+))$/.exec(text) ?? [];
  const [, file = place, line] =
    /^(.+?)(?:: ?L?|#L|,? \(?lines? |\((?=[\d, ]+\)$))(\d{1,9})(?![\w/\\.])/i.exec(place) ?? [];
  return { location: locationOf(file, line), quote: symbol ?? /::(.+)/.exec(text.slice(place.length))?.[1] };
}

/** What a sentence says of its place, its code and its confidence. */
export function readProse(whole: string): Draft {
  const text = whole.slice(0, 2000).replace(PERMALINK, ' ');
  let location: Draft['location'];
  let symbol: string | undefined;
  for (const { 0: match, 1: name = '', 2: line, index } of text.matchAll(PLACE)) {
    // Agents mention a file as `@src/a.ts`.
    const file = name.replace(/^@|\.+$/g, '');
    const after = text.slice(index + match.length);
    if (!isFileName(file)) continue;
    // `list.get(0)` is a call, `a.cs(12,5):` is a place.
    if (line && !(match.endsWith(`(${line}`) && !/^(,\d+)?\) ?:/.test(after))) {
      location = locationOf(file, line);
      symbol = undefined;
      break;
    }
    // With no line, `Node.js` and `user.name` would pass for files, so it takes a folder too.
    if (!location && /[\\/]/.test(file)) {
      location = locationOf(file, null);
      symbol = /^ \(`?([\w.$#:]+)(?:\(\))?`?\)/.exec(after)?.[1];
    }
  }
  const spans = Array.from(text.matchAll(/`([^`\n]+)`/g), ([, code = '']) => code);
  const label =
    /\b(VERIFIED|HUNCH|QUESTION)\b/.exec(text) ??
    /(?:[[(]|confidence\W{1,6})(verified|hunch|question)\b/i.exec(text);
  return {
    location,
    quote: symbol ?? spans.find((code) => !location || !code.includes(location.file)),
    confidence: label?.[1]?.toUpperCase() as Draft['confidence'],
    severity:
      /(?:\[|\*\*|severity\W{1,6})(critical|blocker|high|medium|low|major|minor|nit|P[0-3])\b(?![ -]\w)/i.exec(
        text,
      )?.[1],
  };
}
