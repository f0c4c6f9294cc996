import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/** One line of the benchmark's table: `ours / theirs` against a bound. */
export interface Ratio {
  work: string;
  ours: number;
  theirs: number;
  unit: string;
  target: { atMost: number } | { atLeast: number };
}

export interface Timing {
  ms: number;
  stdout: string;
}

export const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
export const REFUTE: string = pathOf('../../dist/refute.js');

/** The working folder and the HOME of every measured program. */
export const SCRATCH: string = mkdtempSync(join(tmpdir(), 'refute-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Times Node from its start to its exit. A failure throws, or it would pass for a fast run. */
export async function timeNode(args: string[], env: NodeJS.ProcessEnv = {}): Promise<Timing> {
  const start = performance.now();
  const child = spawn(process.execPath, args, {
    cwd: SCRATCH,
    env: { PATH: process.env.PATH, HOME: SCRATCH, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  if (code !== 0)
    throw new Error(`node ${args.join(' ')} exited with ${code}:\n${stderr}${stdout.slice(-2000)}`);
  return { ms: performance.now() - start, stdout };
}

/** `timeNode`, with the peak resident memory of the largest process that it starts. */
export async function weighNode(
  args: string[],
  env: NodeJS.ProcessEnv = {},
): Promise<Timing & { mb: number }> {
  const log = join(SCRATCH, 'peaks');
  writeFileSync(log, '');
  const hook = `--require ${JSON.stringify(pathOf('programs/log-peak-memory.cjs'))}`;
  const timing = await timeNode(args, { ...env, NODE_OPTIONS: hook, PEAK_LOG: log });
  return { ...timing, mb: Math.max(...readFileSync(log, 'utf8').split('\n').map(Number)) / 1000 };
}

/** Runs two programs in turn, so that a change in the machine's load falls on both. */
export async function inTurn<T>(
  rounds: number,
  ours: () => Promise<T>,
  theirs: () => Promise<T>,
): Promise<[T[], T[]]> {
  const results: [T[], T[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    results[0].push(await ours());
    results[1].push(await theirs());
  }
  return results;
}

/** The medians of one figure, from the two sides of `inTurn`. */
export function medians<K extends string>(
  [ours, theirs]: [Array<Record<K, number>>, Array<Record<K, number>>],
  figure: K,
): Pick<Ratio, 'ours' | 'theirs'> {
  return { ours: median(ours.map((run) => run[figure])), theirs: median(theirs.map((run) => run[figure])) };
}
