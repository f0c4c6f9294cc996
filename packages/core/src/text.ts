// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
// Control characters but tab and newline, and the marks that reorder text on screen.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Text from a user or a model, made safe for a terminal. */
export function stripControls(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL_CHARACTER, '');
}

/** At most `max` characters, ending in an ellipsis where something was cut. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** One terminal-safe line of at most `max` characters. */
export function oneLine(text: string, max: number = Number.POSITIVE_INFINITY): string {
  return clip(stripControls(text.replace(/\s+/g, ' ')).trim(), max);
}

/** `count(1, 'call')` is "1 call"; `count(1200, 'call')` is "1,200 calls". */
export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** Text that neither a terminal nor a CI runner acts on: `::error::`, `##[error]` and `##vso[…]` are commands in a log. */
export function inertText(text: string): string {
  return stripControls(text)
    .replace(/^([^\S\n]*):(?=:[\w-]+(?: .*)?::)/gm, '$1: ')
    .replace(/##(?=\w*\[)/g, '## ');
}
