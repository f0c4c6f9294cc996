// Prints each ratio of docs/performance.md beside its target: npm run bench -- [NAME...]
import { cpus } from 'node:os';
import { renderText } from '@refute/core';
import { measureCoreSize } from './bench/core-size.js';
import { measureDiffParser, measureSharedPrompt } from './bench/diffs.js';
import { measureLiveView } from './bench/live-view.js';
import { measureLocalPrefix } from './bench/local-prefix.js';
import type { Ratio } from './bench/measure.js';
import { measureReview } from './bench/review.js';
import { measureSandbox } from './bench/sandbox.js';
import { measureStartUp } from './bench/start-up.js';
import { measureAgainstPromptfoo, measureThroughput } from './bench/throughput.js';

const BENCHMARKS: Record<string, () => Promise<Ratio[]>> = {
  'start-up': measureStartUp,
  throughput: measureThroughput,
  promptfoo: measureAgainstPromptfoo,
  parser: measureDiffParser,
  'shared-prompt': measureSharedPrompt,
  'live-view': measureLiveView,
  local: measureLocalPrefix,
  'core-size': measureCoreSize,
  review: measureReview,
  sandbox: measureSandbox,
};

function toRow({ work, ours, theirs, unit, target }: Ratio): string[] {
  const ratio = ours / theirs;
  const [isMet, bound] =
    'atMost' in target
      ? [ratio <= target.atMost, `≤ ${target.atMost}`]
      : [ratio >= target.atLeast, `≥ ${target.atLeast}`];
  if (!isMet) process.exitCode = 1;
  const figures = `${ours.toFixed(ours < 100 ? 1 : 0)} / ${theirs.toFixed(theirs < 100 ? 1 : 0)} ${unit}`;
  return [work, figures, ratio.toFixed(3), bound, isMet ? 'met' : 'MISSED'];
}

const named = process.argv.slice(2);
const rows: string[][] = [];
for (const name of named.length > 0 ? named : Object.keys(BENCHMARKS)) {
  console.error(`Measuring ${name}…`);
  try {
    const measure = BENCHMARKS[name];
    if (!measure) throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
    const measured = (await measure()).map(toRow);
    // The whole takes many minutes, and may be interrupted.
    for (const row of measured) console.error(`  ${row.join('  ')}`);
    rows.push(...measured);
  } catch (error) {
    process.exitCode = 1;
    rows.push([name, '', '', '', `NOT MEASURED: ${(error as Error).message}`]);
  }
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
console.log(renderText([{ kind: 'table', header: ['work', 'measured', 'ratio', 'target', ''], rows }]));
