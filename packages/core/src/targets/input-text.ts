import { RefuteError } from '../errors.js';
import { LIMITS } from '../limits.js';

export function inputError(message: string): RefuteError {
  return new RefuteError('input', message);
}

/** Its bytes in UTF-8, without encoding what is plain ASCII. */
export function sizeOf(text: string): number {
  return /[^\0-\x7f]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** A user's text without its byte order mark, once it is known to be neither empty nor too large. */
export function inputText(text: string, whenEmpty: string): string {
  const { inputBytes } = LIMITS;
  if (text.length > inputBytes || (text.length > inputBytes / 3 && sizeOf(text) > inputBytes)) {
    throw inputError('The input is over the limit of 64 MiB. Split it into several runs.');
  }
  if (!/\S/.test(text)) throw inputError(whenEmpty);
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes and links open with ESC
const STYLING = /\x1b(?:\[[\d;:]*[mK]|\(B|\]8;[^\x07\x1b\n]*(?:\x07|\x1b\\))/g;

/** Output saved with its colours and links, told by `sign`, reads as if it had none. */
export function uncoloured(text: string, sign: RegExp): string {
  return text.includes('\x1b') && sign.test(text) ? text.replace(STYLING, '') : text;
}
