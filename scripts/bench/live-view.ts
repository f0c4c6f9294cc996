import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPseudoTerminal, refuteCommand } from '../terminal/pseudo-terminal.js';
import { inTurn, medians, type Ratio, SCRATCH } from './measure.js';
import { type ScriptedModel, withScriptedModel } from './scripted-model.js';

const FINDINGS = 1000;
const ROUNDS = 5;
/** Far quicker than any real model, which would hide the cost of drawing altogether. */
const REPLY_MS = 20;

/** From the first request to the exit, in a terminal of 120 by 40. */
async function timeRun({ env, arrivals }: ScriptedModel, flags: string[]): Promise<{ ms: number }> {
  arrivals.length = 0;
  let wasLive = false;
  const command = refuteCommand(['--findings', 'findings.txt', '--no-examine', ...flags]);
  const code = await openPseudoTerminal(command, {
    columns: 120,
    rows: 40,
    env: { PATH: process.env.PATH, HOME: SCRATCH, ...env },
    cwd: SCRATCH,
    onOutput(output) {
      wasLive ||= output.includes('in flight');
    },
  }).exited;
  if (code !== 1 || arrivals.length !== 5 * FINDINGS) {
    throw new Error(`The run exited with ${code} after ${arrivals.length} calls.`);
  }
  if (wasLive === flags.includes('--plain')) throw new Error('The run did not have the view that it should.');
  return { ms: performance.now() - (arrivals[0] ?? 0) };
}

export function measureLiveView(): Promise<Ratio[]> {
  const findings = Array.from(
    { length: FINDINGS },
    (_, index) =>
      `Finding ${index} is ${index % 10 ? 'true' : 'false'}: the handler copies its input unchecked.`,
  );
  writeFileSync(join(SCRATCH, 'findings.txt'), findings.join('\n'));
  return withScriptedModel(REPLY_MS, async (model) => {
    const runs = await inTurn(
      ROUNDS,
      () => timeRun(model, []),
      () => timeRun(model, ['--plain']),
    );
    return [
      {
        work: '1,000 findings, live view / --plain',
        ...medians(runs, 'ms'),
        unit: 'ms',
        target: { atMost: 1.1 },
      },
    ];
  });
}
