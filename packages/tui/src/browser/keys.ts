import type { Key } from 'ink';

/** Keys that have no letter, each under the name that Ink gives it. */
const NAMED_KEYS = [
  'upArrow',
  'downArrow',
  'leftArrow',
  'rightArrow',
  'home',
  'end',
  'pageUp',
  'pageDown',
  'tab',
  'escape',
  'return',
  'backspace',
  'delete',
] as const;
const NAME_BY_CODE: Record<string, string> = {
  '\r': 'return',
  '\n': 'return',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
};

/** Each key pressed, as a character or a name. Keys typed quickly arrive together. */
export function keysOf(input: string, key: Key): string[] {
  if (key.ctrl) return [];
  const named = NAMED_KEYS.find((name) => key[name]);
  return named ? [named] : [...input].map((character) => NAME_BY_CODE[character] ?? character);
}

/** A line being typed, after one more key. */
export function typed(text: string, key: string): string {
  if (key === 'backspace' || key === 'delete') return [...text].slice(0, -1).join('');
  return [...key].length === 1 ? text + key : text;
}
