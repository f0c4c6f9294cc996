const PROBLEM =
  '(?:issue|problem|error|warning|finding|violation|offen[sc]e|bug|vulnerabilit(?:y|ie)|leak|concern|comment|lint|hint|note|diagnostic|information|info|message|result)(?:s|\\(s\\))?';
const AMOUNT = `\\d+ (?:[\\w-]+ ){0,2}${PROBLEM}`;
/** What may follow a count: more counts, and a few words on where or when. */
const TAIL =
  '(?:$|[.!:,;]| ?\\(| (?:and \\d|in (?:\\d|the same|\\S+:\\d+$)|(?:were |was )?(?:found|detected|generated|emitted|reported|identified|checked)(?:$|[.!:,]| in \\d| ?\\()|(?:potentially )?fixable))';

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})`, 'i');

const ALL_CLEAR = anyOf(
  `(?:success: |congratulations[,!] |i (?:found|see|have) |found |there (?:are|were) )?(?:no|0|zero) (?:[\\w-]+ ){0,2}${PROBLEM}(?: or ${PROBLEM})?` +
    '(?: (?:were |was |have been )?(?:found|detected|identified|reported|to report))?' +
    '(?: in (?:\\d+ [\\w ]+|th(?:is|e|ese) (?:changes?|diff|pr|pull request|patch)))?(?:$|[.!]| \\()',
  'i (?:did not|didn.t) find any [\\w ]{1,40}(?:$|[.!])',
  '(?:lgtm|looks good(?: to me)?|approved|all (?:good|clear|checks passed|matched files use .*))(?:$|[.!]|, thanks)',
  '(?:none(?: found)?|nothing to (?:report|flag)|n/a|ok(?:\\] no errors)?|passed|success)\\W*$',
);

const COUNT = anyOf(
  `(?:found |total:? |summary: |checked \\d.{0,40}found |(?:scanned |linted )?\\d+ files?(?: \\w+)?, (?:found )?)?(?:${AMOUNT}|no ${PROBLEM}(?= (?:found|detected)\\W*$))${TAIL}`,
  `total ${PROBLEM} found: \\d+$`,
  `(?:(?:warning|error): )?(?:${AMOUNT} emitted|aborting due to|could not compile|.{1,100} generated ${AMOUNT})`,
);

/** The words that a tool's tally is made of, around its numbers. */
const TALLY_WORD = new RegExp(
  `^(?:${PROBLEM}|files?|source|checked|scanned|found|total|in|and|done|suppressed|ignored|fixable|would|be|left|unchanged|already|formatted|time|elapsed|m?s)$`,
  'i',
);

const PROGRESS = anyOf(
  '(?:checking|checked|compiling|scanning|scanned|linting|linted|inspecting|analy[sz]ing|analy[sz]ed|finished|done|completed?)' +
    '(?: processing| checking)?(?:\\W*$|:? (?:in )?\\d| \\S+(?: v\\d.*| ?\\.{3})?$| `\\w+` profile)',
  'all (?:finished|done)\\W*$',
  'your code has been rated',
  '(?:\\d+|no) (?:\\w+ ){0,2}(?:fixable|fix(?:es)? (?:available|can be))',
  'module \\S+$',
  '(?:for )?more information|some errors have detailed explanations',
  'exit (?:status|code) \\d+$',
  'build succeeded\\W*$',
  '.*\\.{10}(?:\\(.*\\))?(?:passed|skipped)$',
  'ok +\\t\\S+\\t',
);

const SOME_PROBLEMS = new RegExp(`\\b(?=[1-9])${AMOUNT}|${PROBLEM}(?: found)?: [1-9]`, 'i');

const FAILURE = anyOf(
  'traceback \\(most recent',
  'oops! something went wrong',
  'npm (?:err!|error)',
  '(?:[\\w./-]+: )?(?:fatal|error|panic|usage)(?: \\w*\\d+)?: ',
  '(?:build|scan|lint|analysis|command|run|review) failed\\W*$',
  '[\\w.]+(?:error|exception): ',
  '\\S+: .*(?:command not found|: not found$)|\\S+: no module named|.*[:(] ?no such file or directory\\W*$',
);

const MAX_LENGTH = 300;

/** A short line without the marks around it: `✖ 2 problems`, `**LGTM** 👍`. A longer one is no status. */
function wordsOf(line: string): string {
  if (line.length > MAX_LENGTH) return '';
  return line.replace(/^[^\p{L}\d]+|[^\p{L}\d.!)]+$/gu, '').replaceAll('*', '');
}

/** "No issues found", unless it goes on to name one. */
export function isAllClear(text: string): boolean {
  const words = wordsOf(text);
  return ALL_CLEAR.test(words) && !/\b(?:but|however|except|though|although)\b|\w\.\w+:\d/i.test(words);
}

/** Numbers, and only words that count things, after the tool's name at most: `Lint: 3 files checked, 0 issues`. */
function isTally(words: string): boolean {
  const counted = words.replace(/^\w+: (?=\w+ \w+: )/, '');
  const names = counted.match(/\p{L}+/gu) ?? [];
  return /\d/.test(counted) && names.length > 1 && names.every((name) => TALLY_WORD.test(name));
}

/** An all-clear, a count or a word on progress. */
export function isStatus(line: string): boolean {
  const words = wordsOf(line);
  const isDots = /^\.+$/.test(line);
  return isDots || isAllClear(line) || COUNT.test(words) || isTally(words) || PROGRESS.test(words);
}

/** A count that is not zero: findings must be somewhere. */
export function countsProblems(line: string): boolean {
  const words = wordsOf(line);
  return (COUNT.test(words) || isTally(words)) && SOME_PROBLEMS.test(words);
}

/** A program's last words. */
export function isFailure(line: string): boolean {
  return FAILURE.test(wordsOf(line));
}

const IMAGE = String.raw`\[?!\[[^\]\n]{0,100}\]\([^)\s]{0,500}\)(?:\]\([^)\s]{0,500}\))?|<img [^>\n]{0,500}>(?=\s*$|\s*\n|\s*\*\*)`;
/** `_⚠️ Potential issue_ | _🟠 Major_`, on a line above the text. */
const LABELS = String.raw`(?:_[^_\n]{1,40}_(?: \| )?){1,5}\r?\n`;
const BADGES = new RegExp(String.raw`^(\*\*)?(?:(?:${IMAGE}|${LABELS}|</?sub>|<!--[^>]{0,500}-->)\s*){1,20}`);

/** A comment without the badges that review bots open it with, or the bold of its first line. */
export function withoutBadges(text: string): string {
  return text.replace(BADGES, '$1').replace(/^\*\*([^*\n]+)\*\*(?=\r?\n|$)/, '$1');
}
