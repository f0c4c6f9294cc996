import { isFileName } from '../prose.js';

/** What one line of a tool's output says. A file or a line that it lacks is the one named last. */
export interface Shaped {
  file?: string;
  line?: string;
  cell?: string;
  /** The message. Without one, the line only names a place. */
  text?: string;
  /** Where the message is, for a place that has none on its line. A bare place could go with either neighbour, so it takes an `OPENER` above. */
  textIs?: 'above' | 'in-opener' | 'below';
  /** Whether a person might have written it, so that it is no sign of a tool. */
  isPlain?: boolean;
}

const FILE = String.raw`(?<file>(?:[A-Za-z]:|file://)?[^\s:|"'${'`'}*<>]+?)`;
const SPACED_FILE = String.raw`(?<file>(?:[A-Za-z]:)?[^\s:|"'${'`'}*<>][^:|"'${'`'}*<>]*?)`;
const LINE = String.raw`(?::cell[ _](?<cell>\d+))?:(?<line>\d+)(?:[:.]\d+(?:-[\d:.]+)?)?`;
const BRACKETED_LINE = String.raw`:?[([](?<line>\d+)(?:, ?\d+){0,3}[)\]]`;
const LEVEL =
  '(?:fatal error|fatal|error|warning|warn|info|information|note|notice|hint|style|performance|portability)';
const CODE = String.raw`[A-Z]{1,8}\d{1,5}`;

const shape = (pattern: string, traits: Shaped = {}): [RegExp, Shaped] => [new RegExp(`^${pattern}`), traits];

/** Each is tried on a line without its indent. The first that matches counts. */
const SHAPES = [
  // --> src/a.rs:6:9     ,-[src/a.js:1:7]     ┌─ a.gleam:3:1     Location: ./a.py:3:0
  shape(String.raw`(?:--> |,-\[|[╭┌](?:─+[[▸]?|▸) ?|Location: (?=\S+:\d+:\d))${SPACED_FILE}${LINE} ?\]?$`, {
    textIs: 'above',
  }),
  // on main.tf line 1, in resource "a" "b":
  shape(String.raw`on ${FILE} line (?<line>\d+)(?:, in .*)?:$`, { textIs: 'above' }),
  // src/a.js:1:7 lint/style/useConst ━━━     src/a.py:4 in public function `f`:
  shape(String.raw`${FILE}${LINE} (?:(?<text>\S+) .*━━|(?:at module level|in \w+ (?:nested )?\w+ \S+):$)`, {
    textIs: 'below',
  }),
  // src/a.yaml:3:1
  shape(String.raw`${FILE}:(?<line>\d+):\d+$`, { textIs: 'in-opener' }),
  // [src/a.go:3] - text
  shape(String.raw`\[${FILE}${LINE}(?:-\d+)?\](?: -|:) (?<text>(?:${CODE}\b|\(${LEVEL}\)).+)`),
  // In src/a.sh line 3:
  shape(String.raw`In ${SPACED_FILE} line (?<line>\d+):$`),
  // [WARN] src/A.java:3:5: text     error - lib/a.dart:3:5 - text     e: src/A.kt:3:5 text
  shape(
    String.raw`(?:\[(?:ERROR|WARN|WARNING|INFO)\]|${LEVEL} -|[ew]:) ${FILE}(?:${LINE}|${BRACKETED_LINE.replace('<line>', '<line2>')}):? (?<text>.+)`,
  ),
  // info • text • lib/a.dart:3:5 • rule
  shape(`(?<text>${LEVEL} • .+) • ${FILE}${LINE} • `),
  // src/a.c:3:1: error: text     a.ts:3:3 - error TS1: text     a.py:1:1: F401 text     a.rb:1:1: C: text
  shape(
    String.raw`${FILE}${LINE}(?::| -)? ?(?<text>(?:${LEVEL}(?: \S+|\[\S+\])?:|\[${LEVEL}\]|${CODE}\b|[CWEFR]: ).*)`,
  ),
  shape(String.raw`${SPACED_FILE}${LINE}(?::| -) (?<text>(?:${LEVEL}(?: \S+)?:|${CODE}\b).*)`),
  // src/a.ts(3,3): error TS1: text
  shape(String.raw`${SPACED_FILE}${BRACKETED_LINE} ?: (?<text>${LEVEL}\b.*)`),
  // src/a.js: line 1, col 1, text
  shape(String.raw`${SPACED_FILE}: line (?<line>\d+), col \d+, (?<text>.+)`),
  // a.toml: DEP002 text
  shape(`${FILE}: (?<text>${CODE} .+)`, { isPlain: true }),
  // src/a.go:3:1: text
  shape(`${FILE}${LINE}[: ] ?(?<text>\\D.*)`, { isPlain: true }),
  shape(`${FILE}${BRACKETED_LINE} ?: (?<text>.+)`, { isPlain: true }),
  // 2:10  error  text  rule     L: 1 | P: 1 | LT09 | text     3 | ERROR | text
  shape(String.raw`(?<line>\d+):\d+:? +(?<text>(?:${LEVEL}|suggestion|Error:|Warning:|[✖⚠ℹ×‼]) .+)`),
  shape(String.raw`L: *(?<line>\d+) \| P: *\d+ \| +(?<text>.+)`),
  shape(String.raw`(?<line>\d+) \| (?<text>(?:ERROR|WARNING) +\| .+)`),
  // L3 |<DIV>
  shape(String.raw`L(?<line>\d+) \|`),
  // ^---^ SC2086 (info): text     ^ text (rule)
  shape(String.raw`(?:\^-*\^? (?=${CODE}\b)|\^ (?=.*\([\w-]+\)$))(?<text>.+)`),
  // src/a.css     == [src/a.sql] FAIL     FILE: src/a.php
  shape(String.raw`(?:== \[|FILE: )?${FILE}(?:\] FAIL)?$`, { isPlain: true }),
  shape(String.raw`(?<file>(?:[A-Za-z]:\\|/)[^:|]+)$`, { isPlain: true }),
];

/** A pattern reads only this much of a line, which keeps its time bounded. */
const MAX_LENGTH = 400;

export function shapeOf(content: string): Shaped | undefined {
  // Output copied from a web page has no-break spaces.
  const start = content.slice(0, MAX_LENGTH).replaceAll('\u00a0', ' ');
  for (const [pattern, traits] of SHAPES) {
    const { file, line, line2, cell, text } = pattern.exec(start)?.groups ?? {};
    if (!file && !line && !text) continue;
    // A name with no extension, such as a script's, passes only in a shape that no person writes.
    const isTime = /^\W?\d/.test(file ?? '');
    if (file && (traits.isPlain || isTime) && !isFileName(file)) continue;
    const whole = text && start.endsWith(text) ? text + content.slice(MAX_LENGTH) : text;
    return { ...traits, file, line: line ?? line2, cell, text: whole };
  }
  return undefined;
}

/** Carets or a wave under a piece of code. */
export const UNDERLINE = /^(?:\d* ?[|│:] *)?(?:~[~ ]{0,500})?(?:\^[~^ -]*|~)$/;
/** Code beside a gutter, or a drawing around it. */
export const FRAME = /^(?:>? ?\d+(?: +\d+)? +(?:[|│┆]|[-+~] )|\d+\t|[|│┆·├╰└╭┌]|: |`-|\.\.\.$|[-=_─━]{4,}$)/;
/** A line that goes on with the finding above it. */
export const FOLLOW_UP = /^(?:[=├╰] )?(?:note|help|hint|info|reference|did you mean)\b ?:/i;
/** A line that only leads up to a finding, or on to a rule's page. */
export const LEAD_UP =
  /^(?:In file included from |from \S+:\d+[,:]$|\S+: (?:In|At) \w+|# \S+$|[>$] \S|\* [\w-]+: \d+$|https:\S+(?:$| -- ))/;
/** How make and pnpm name the folder that the paths below start from. */
export const FOLDER =
  /^(?:\S*make(?:\[\d+\])?: (?:Entering directory [`'‘](.+)['’]$|(Leaving) directory )|> \S+@\S* \S+ ((?:\/|[A-Z]:\\).+))/;
/** A line that opens a message whose place comes below. */
export const OPENER = new RegExp(String.raw`^(?:${LEVEL}(?:\[\S+\])?:|[!x×⚠✖] |>> Issue:|${CODE}\b)`, 'i');

const LEVEL_IN = new RegExp(String.raw`^(?:- |${CODE} )?[[(]?(${LEVEL})\b`, 'i');
/** Where messages carry their rule: `F401 …`, `error[E0308]`, `… [no-undef]`, `…  no-undef`, `eslint(no-undef):`. */
const RULES_IN = [
  new RegExp(String.raw`^(?:${LEVEL} |(?:>> Issue: )?\[)?(${CODE})\b`),
  new RegExp(String.raw`^${LEVEL}\[(\S+)\]`),
  /^\W*([\w-]+\([\w/-]+\)):/,
  /^(?:[CWEFR]: (?:\[\w+\] )?)?(\w+\/[\w/]+)(?::|$)/,
  /(?: \[([\w.,=/@+-]+)\](?: \[\d\])?| \(([a-z][\w./@-]+)\)| {2}([\w./@-]+))$/i,
];

/** The severity and the rule that a message names. */
export function labelsOf(message: string): { severity: string | undefined; rule: string | undefined } {
  const ends = message.length > MAX_LENGTH ? `${message.slice(0, 100)} ${message.slice(-100)}` : message;
  const rules = RULES_IN.map((pattern) => pattern.exec(ends)?.slice(1).find(Boolean));
  return { severity: LEVEL_IN.exec(ends)?.[1], rule: rules.find(Boolean) };
}
