import type { Range } from './mask.js';

const NAME =
  /(?<name>pass(?:word|wd|phrase)|(?:\b|_)pass|pwd|secret|token|(?:api|access|account|secret|private|signing|encryption|master|app|auth)[_-]?key(?:[_-]base)?|key-data|["_]auth)/
    .source;
const QUOTED = /\\?["'](?<quoted>[^\s"'`\\]{6,4096})\\?["']/.source;
const BARE = /[^\s"'`\\,;()[\]{}<>]/.source;
const GAP = /[ \t]{0,40}/.source;
/** A long word that is no value is stepped over, so that no name within it scans the rest again. */
const TO_LINE_END = `(?:(?<bare>${BARE}{8,})(?=${GAP}(?:$|#))|${BARE}{200,}(?=${BARE}{60}))`;

/** What may follow a secret's name, up to the end of its value. */
const FORMS = [
  // db_password = "…", "apiKey": "…" and TOKEN=…
  String.raw`(?:\\?["'])?\]?(?:: ?str(?:ing)?)?(?<operator>${GAP}(?::=|=>|[:=])${GAP})(?:${QUOTED}|${TO_LINE_END})`,
  // In a command, a connection string or a query: --password=… db, Password=…; and ?api_key=…&
  `(?<operator>=)(?<bare>(?:(?![&=])${BARE}){8,400}={0,2})(?=[ ;&"'])`,
  // <password>…</password>
  String.raw`>(?<quoted>[^\s<]{6,4096})</`,
  // key="Password" value="…", and the same pair on two lines of YAML
  String.raw`["']?(?: |\r?\n[-+\d |]{0,60})value(?:=|: )(?:${QUOTED}|${TO_LINE_END})`,
  // define('DB_PASSWORD', '…')
  String.raw`(?<=(?:define|setenv|setProperty)\( ?["'][\w.]{1,80})["'], ?${QUOTED}`,
  // ENV API_TOKEN … in a Dockerfile, and --password …
  String.raw`(?<=(?:\bENV | --)[\w-]{1,80}) (?:${QUOTED}|(?<bare>${BARE}{8,400})(?=\s|$))`,
].map((form) => new RegExp(NAME + form, 'dgim'));

const REFERENCE =
  /^[$%<{@:!*&~]|^#[\da-f]{6}$|^\.{0,2}\/[a-z]+[/.]|\$[({]|\{\{|#\{|:\/\/|^[a-z_]\w*(?:\??\.[a-z_]\w*)+$/i;
const PLACEHOLDER =
  /pass|secret|token|key|your|example|change|xxx|\*\*\*|placeholder|dummy|redacted|required|undefined/i;

/** The values that are secret by the name which they are given. */
export function findNamedSecrets(text: string): Range[] {
  const ranges: Range[] = [];
  for (const form of FORMS) {
    for (const { groups = {}, indices } of text.matchAll(form)) {
      const range = indices?.groups?.quoted ?? indices?.groups?.bare;
      if (range && isLiteralSecret(groups)) ranges.push(range);
    }
  }
  return ranges;
}

/** Masked code cannot be reviewed, so a value must look like a secret, and not like a name, a type or a word. */
function isLiteralSecret({ name = '', operator, quoted, bare = '' }: Record<string, string>): boolean {
  const value = quoted ?? bare;
  if (REFERENCE.test(value)) return false;
  const isPassword = /pass|pwd|secret/i.test(name);
  const numbers = value.match(/\d+/g)?.length ?? 0;
  const isVariable = operator === '=' && name === name.toUpperCase();
  if (quoted || isVariable || !/^\w+$/.test(value)) {
    if (numbers > 0) return isPassword || value.length >= 12;
    return !PLACEHOLDER.test(value) && (isPassword ? /[^a-z_-]/.test(value) : value.length >= 24);
  }
  // With no quotes it may be an identifier, such as `Uint8Array` or `password2`.
  return numbers >= 2 || (isPassword && /\d$/.test(value) && !PLACEHOLDER.test(value));
}
