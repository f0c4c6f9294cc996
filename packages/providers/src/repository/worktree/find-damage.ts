import { isUtf8 } from 'node:buffer';

/** All text here is one character a byte. */
export const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const REPLACEMENT_CHARACTER = '\xef\xbf\xbd';
const MASK = '[masked secret]';

const occurrences = (text: string, part: string): number => text.split(part).length - 1;
export const isUtf8Text = (text: string): boolean => isUtf8(Buffer.from(text, 'latin1'));

/** What a writer was shown in place of a file's real bytes, and has written back over them. */
export function findDamage(before: string, after: string): string | undefined {
  const gains = (part: string): boolean => occurrences(after, part) > occurrences(before, part);
  if (gains(MASK)) return `would get "${MASK}" in place of a real secret`;
  if (gains(REPLACEMENT_CHARACTER) && !isUtf8Text(before)) return 'is not UTF-8, and would lose characters';
  return undefined;
}

/** The same for a whole patch, since an agent writes with tools of its own. */
export function findDamageInPatch(patch: Buffer): string | undefined {
  for (const section of patch.toString('latin1').split(/^diff --git /m)) {
    const lines = section.split('\n');
    const side = (sign: string): string => lines.filter((line) => line.startsWith(sign)).join('\n');
    const damage = findDamage(side('-'), side('+'));
    if (damage) return `${/^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(section)?.[1]} ${damage}`;
  }
  return undefined;
}
