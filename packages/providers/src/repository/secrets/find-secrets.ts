import { findNamedSecrets } from './find-named-secrets.js';
import type { Range } from './mask.js';

/** What secretlint's rules miss. The last group of each is the secret. */
const PATTERNS = [
  /\b((?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|AQ\.[\w-]{30,}|GOCSPX-[\w-]{20,}|npm_\w{36})/dg,
  /\b((?:[rs]k_(?:live|test)_|whsec_)\w{16,}|sk-(?:ant|or|proj|svcacct)-[\w-]{20,}|sk-[A-Za-z\d]{32,})/dg,
  // A JSON Web Token.
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})/dg,
  /\b(?:Bearer|Basic) (?=[\w+/.=-]{0,40}\d)([\w+/.=-]{20,})/dg,
  // The password in an address, unless it is a variable or a placeholder.
  /:\/\/[^\s:/@"'`]{0,100}:(?![$%<{*]|pass(?:word)?@)([^\s/@"'`(){}]{3,200})@/dg,
  /\bcurl [^\n]{0,200}?(?:-u|--user)[ =]["']?[\w.@-]{1,100}:(?![$%<{*[]|pass(?:word)?\b)([^\s"'`]{6,200})/dg,
  // A line of a private key, whose first line may be above the hunk.
  /^(?: {0,8}\d+[:|\t ])? ?[-+]?[ \t]{0,40}["']?(?=(?:[^A-Z\n]{0,40}[A-Z]){10})(?=[^\d\n]{0,76}\d)(?=[^a-z\n]{0,76}[a-z])([A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})(?:\\n)?["']?[ ,+\\]{0,3}$/dgm,
];

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----/g;
/** What may lie between the lines of a key: in a string, in a comment, in a diff, or below `Proc-Type:`. */
const BETWEEN =
  /(?:\\+[nr]|(?<=\n {0,8})\d+[:|\t ]|[A-Z][\w-]{2,12}: [^\n\\]{1,80}|\/\/ |-(?!----END)|[\s"'`,+#*>\\]){0,300}/y;
const KEY_LINE = /[\w+/=]{16,}(?![\w(.])|[\w+/=]+(?=(?:\\+[nr]|[\s\d"'`,+#*>:|\\-]){0,80}-----END)/y;

export function findSecrets(text: string): Range[] {
  const ranges: Range[] = [];
  for (const pattern of PATTERNS) {
    for (const { indices } of text.matchAll(pattern)) ranges.push(indices?.at(-1) ?? [0, 0]);
  }
  for (const header of text.matchAll(KEY_HEADER)) {
    for (const range of keyLines(text, header.index + header[0].length)) ranges.push(range);
  }
  return ranges.concat(findNamedSecrets(text));
}

/** Stops at the first thing that is no line of a key, so that code which only mentions a header stays whole. */
function* keyLines(text: string, start: number): Generator<Range> {
  BETWEEN.lastIndex = start;
  while (BETWEEN.test(text)) {
    KEY_LINE.lastIndex = BETWEEN.lastIndex;
    if (!KEY_LINE.test(text)) return;
    yield [BETWEEN.lastIndex, KEY_LINE.lastIndex];
    BETWEEN.lastIndex = KEY_LINE.lastIndex;
  }
}
