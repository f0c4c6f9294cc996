import { decodeText } from '../../system/files/decode-text.js';

/** Source as it is shown. In a legacy encoding its ASCII is still right, and that is most of what code says. */
export function sourceText(bytes: Buffer): Promise<string> {
  return decodeText(bytes, 'The file').catch(() => bytes.toString());
}

/** Whether text is really binary data. One stray NUL does not make it so, or source could hide behind it. */
export function looksBinary(text: string): boolean {
  const head = text.slice(0, 8000);
  if (!head.includes('\0')) return false;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what is counted
  const odd = head.match(/[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]/g)?.length ?? 0;
  return odd > head.length / 10;
}
