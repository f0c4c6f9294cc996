import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelServer } from './model-server.js';
import { abstains, holds, objects, rules } from './replies.js';
import { refuteEval } from './run-command.js';
import { scratchDir } from './scratch.js';

export const toJsonl = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
export const fromJsonl = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Twin claims that `playClaims` can tell apart. The first half are hard. */
export const twinClaims = (pairs) =>
  Array.from({ length: pairs }, (_, n) => n).flatMap((n) => [
    { id: `sum-${n}#sound`, label: 'sound', hard: n < pairs / 2, claim: `${n} plus 1 is ${n + 1}.` },
    { id: `sum-${n}#flawed`, label: 'flawed', hard: n < pairs / 2, claim: `${n} plus 1 is ${n + 2}.` },
  ]);

/**
 * A model with known faults, by the claim's first number. The reviewer catches even ones. `correctness` catches
 * all, `evidence` and `edgecases` also cry wolf on every fourth, as does `consistency`, which catches nothing.
 * `security` abstains. The examiner is right but for every eighth.
 */
export function playClaims({ prompt, lens, schema, ids }) {
  const [, n, stated] = /(\d+) plus 1 is (\d+)/.exec(prompt).map(Number);
  const isFlawed = stated !== n + 1;
  if (schema === 'rulings') return rules(ids, isFlawed || n % 8 === 0 ? 'upheld' : 'overruled');
  if (lens === 'security') return abstains();
  const criesWolf = !isFlawed && n % 4 === 0;
  const objection = { reviewer: isFlawed && n % 2 === 0, correctness: isFlawed, consistency: criesWolf }[
    lens
  ];
  return (objection ?? (isFlawed || criesWolf))
    ? objects({ explanation: 'The sum is off.', killShot: `${n} plus one is not that.` })
    : holds();
}

/** A folder with `items.jsonl` and a scripted model. `run` evaluates the items into `out`; `cli` runs any command. */
export async function evalBench(items, script = playClaims) {
  const server = await modelServer(script);
  const cwd = scratchDir({ 'items.jsonl': toJsonl(items) });
  const cli = (...args) => refuteEval(args, { cwd, env: server.env });
  const run = (...flags) => cli('run', 'items.jsonl', '--out', 'out', ...flags);
  const report = async () => (await cli('report', 'out', '--json')).json();
  return { server, cwd, cli, run, report, path: (name) => join(cwd, name) };
}
