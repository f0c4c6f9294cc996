export const NO_FILE = '/dev/null';

const ESCAPED = '\x07\b\t\n\v\f\r"\\';
const ESCAPES = 'abtnvfr"\\';

/** Undoes git's quoting, whose octal escapes are bytes: `"caf\303\251"` is café. */
export function unquote(name: string): string {
  if (name.length < 2 || !name.startsWith('"') || !name.endsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/((?:\\[0-3][0-7]{2}){1,4096})|\\(.)/g, (_, octal: string, letter: string) => {
      if (!octal) return ESCAPED[ESCAPES.indexOf(letter)] ?? letter;
      const bytes = octal.slice(1).split('\\');
      return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => Number.parseInt(byte, 8)));
    });
}

/** Quotes a name as git does, so that it stays on one line. */
export function quote(name: string): string {
  const escaped = name.replace(
    /[^ -~\x80-\uffff]|["\\]/g,
    (char) => `\\${ESCAPES[ESCAPED.indexOf(char)] ?? char.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}

/** The name on a `---` or `+++` line, without its timestamp or revision, even where the tab became spaces. */
export function labelName(label: string): string {
  const tab = label.indexOf('\t');
  const stamp =
    / (?:\d{4}-\d\d-\d\d \d\d:|\w{3} \w{3} +\d+ \d\d:|\((?:revision \d|working copy|nonexistent))/;
  if (tab >= 0) return unquote(label.slice(0, tab));
  const end = label.search(stamp);
  return unquote((end < 0 ? label : label.slice(0, end)).trimEnd());
}

/** The path that the two names of a plain diff stand for. */
export function plainPath(oldName: string, newName: string, deleted: boolean): string {
  const prefixed = /^(a\/|\/dev\/null$)/.test(oldName) && /^(b\/|\/dev\/null$)/.test(newName);
  return (deleted ? oldName : newName).slice(prefixed ? 2 : 0);
}

/** The path that git's two names stand for, whatever prefixes it was set to write. */
export function gitPath(oldName: string, newName: string): string {
  if (oldName === newName) return newName;
  if (/^[abciow12]\/[abciow12]\/$/.test(oldName.slice(0, 2) + newName.slice(0, 2)))
    return newName.slice(2) || '.';
  let shared = 0;
  while (shared < newName.length && oldName.at(-1 - shared) === newName.at(-1 - shared)) shared++;
  const whole = shared === oldName.length || shared === newName.length;
  const tail = newName.slice(newName.length - shared);
  const opensFolder = whole && (oldName.at(-1 - shared) ?? newName.at(-1 - shared)) === '/';
  return opensFolder ? tail : (tail.includes('/') && withoutPrefix(tail)) || newName;
}

/** The path in `a/x y b/x y`, where only the likeness of the halves tells which space parts them. */
export function gitHeaderPath(names: string): string {
  const halves = (space: number): [string, string] => [
    unquote(names.slice(0, space)),
    unquote(names.slice(space + 1)),
  ];
  let longest = '';
  let space = names.indexOf(' ');
  for (let tries = 0; space >= 0 && tries < 64; tries++, space = names.indexOf(' ', space + 1)) {
    const [oldName, newName] = halves(space);
    const path = gitPath(oldName, newName);
    if (oldName.endsWith(path) && path.length > longest.length) longest = path;
  }
  // `git diff --no-index` compares files of different names.
  return longest || gitPath(...halves(Math.max(names.search(/ "?b\//), names.indexOf(' '))));
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf('/') + 1);
}
