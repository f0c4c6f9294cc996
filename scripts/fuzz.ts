// Mutates valid inputs and feeds them to a parser: npm run fuzz -- diff|findings|reply SECONDS [SEED]
import { ok } from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RefuteError } from '../packages/core/src/index.js';
import { SUBJECTS, type Subject } from './fuzz-subjects.js';

/** Processor time that any input may take, and what each character may add. Only worse than linear passes it. */
const BASE_MS = 150;
const MS_PER_CHARACTER = 0.01;
const MAX_LENGTH = 200_000;
const TOKENS = [
  ...'\n\n\r\t "\\/{}[]`*#|+-@:,.()0\0é😀\ufeff\u2028',
  '\r\n',
  '\x1b[31m',
  'null',
  '-1',
  '1e999',
  '99999999999',
  '__proto__',
  '```',
];

const [name = '', seconds = '', seed = String(Date.now() % 2 ** 31)] = process.argv.slice(2);
const subject = SUBJECTS[name];
if (!subject || !(Number(seconds) > 0)) {
  console.error(`Usage: npm run fuzz -- ${Object.keys(SUBJECTS).join('|')} SECONDS [SEED]`);
  process.exit(2);
}

let state = Number(seed) || 1;
function below(limit: number): number {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % Math.max(limit, 1);
}

function pick<T>(list: T[]): T {
  return list[below(list.length)] as T;
}

function mutate(text: string, donor: string): string {
  const at = below(text.length + 1);
  const end = at + 1 + below(pick([2, 8, 40]));
  const replace = (inserted: string): string => text.slice(0, at) + inserted + text.slice(end);
  const insert = (inserted: string): string => text.slice(0, at) + inserted + text.slice(at);
  const lines = text.split('\n');
  // Long repeats show up time that grows faster than the input.
  const repeats = below(150) ? 2 : 30_000;
  return pick([
    () => replace(''),
    () => replace(pick(TOKENS)),
    () => insert(pick(TOKENS).repeat(repeats - 1)),
    () => insert(text.slice(at, end).repeat(repeats)),
    () => insert(donor.slice(below(donor.length)).slice(0, 80)),
    () => text.slice(0, at),
    () => text + donor,
    () => lines.toSpliced(below(lines.length), 1).join('\n'),
    () =>
      lines
        .toSpliced(below(lines.length), 0, ...Array(repeats >> 1).fill(pick(donor.split('\n')).slice(0, 200)))
        .join('\n'),
    // Another value in the same place keeps JSON valid, so that it reaches the readers.
    () =>
      text.slice(0, at) +
      text
        .slice(at)
        .replace(
          /:(?:"[^"\\]*"|\d+|\{[^{}]*\}|\[[^[\]]*\])/,
          `:${pick(['null', '[]', '{}', '-1', '""', '[null]', 'true', '{"toString":0}'])}`,
        ),
  ])().slice(0, MAX_LENGTH);
}

/** Whether the parser took the input. Throws on a crash, a broken invariant or a slow input. */
function attempt({ check }: Subject, input: string): boolean {
  const start = process.cpuUsage();
  let accepted = true;
  try {
    check(input);
  } catch (error) {
    if (!(error instanceof RefuteError)) throw error;
    accepted = false;
  }
  const ms = process.cpuUsage(start).user / 1000;
  ok(
    ms < BASE_MS + input.length * MS_PER_CHARACTER,
    `slow: ${Math.round(ms)} ms for ${input.length} characters`,
  );
  return accepted;
}

const pool = [...subject.seeds];
const faults = new Set<string>();
const deadline = Date.now() + Number(seconds) * 1000;
let folder: string | undefined;
let tried = 0;
let accepted = 0;
for (; Date.now() < deadline; tried++) {
  let input = pick(below(2) ? subject.seeds : pool);
  for (let edits = 1 + below(3); edits; edits--) input = mutate(input, pick(subject.seeds));
  try {
    if (!attempt(subject, input)) continue;
    accepted++;
    if (input.length < 3000) pool[below(Math.min(pool.length + 1, 500))] = input;
  } catch (error) {
    const [message = ''] = String(error).split('\n');
    // One input is kept for each kind of fault, and for each of the first few slow ones.
    const kind = message.includes('slow:') ? `slow ${tried % 8}` : message.replace(/\d+/g, '');
    if (faults.has(kind)) continue;
    faults.add(kind);
    folder ??= mkdtempSync(join(tmpdir(), 'refute-fuzz-'));
    const file = join(folder, `${name}-${faults.size}.txt`);
    writeFileSync(file, input);
    console.log(`${file}: ${message}`);
  }
}
console.log(`${name}, seed ${seed}: ${tried} inputs, ${accepted} accepted, ${faults.size} faults`);
process.exitCode = faults.size ? 1 : 0;
