import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { inTurn, median, medians, type Ratio, REFUTE, SCRATCH, weighNode } from './measure.js';
import { type ScriptedModel, withScriptedModel } from './scripted-model.js';

const FINDINGS = 256;
const CALLS = 5 * FINDINGS;
const REPLY_MS = 200;
const CONCURRENCY = 64;
const ROUNDS = 3;
const PROMPTFOO = 'promptfoo@0.126.0';

type Run = () => Promise<{ ms: number; mb: number }>;

/** A program that made other calls than it should has not been measured. */
function checkedRun({ bodies }: ScriptedModel, args: string[], env: NodeJS.ProcessEnv): Run {
  return async () => {
    bodies.length = 0;
    const run = await weighNode(args, env);
    if (bodies.length !== CALLS) throw new Error(`${args[0]} made ${bodies.length} calls, not ${CALLS}.`);
    return run;
  };
}

function refuteRun(model: ScriptedModel): Run {
  const findings = Array.from(
    { length: FINDINGS },
    (_, index) => `Handler ${index} copies its input unchecked.`,
  );
  writeFileSync(join(SCRATCH, 'findings.txt'), findings.join('\n'));
  return checkedRun(
    model,
    [REFUTE, '--findings', 'findings.txt', '--concurrency', `${CONCURRENCY}`, '--json'],
    model.env,
  );
}

/** It is large and needs Node 22, so it is no dependency of the repository. */
function installPromptfoo(): string {
  const prefix = join(homedir(), '.cache', 'refute-bench');
  const home = join(prefix, 'node_modules', 'promptfoo');
  if (!existsSync(home)) {
    execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', PROMPTFOO], {
      stdio: ['ignore', 2, 2],
    });
  }
  return join(home, JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')).bin.promptfoo);
}

/** promptfoo, sending the messages and the schema of the requests that the server has just had. */
function promptfooRun(model: ScriptedModel): Run {
  const requests = model.bodies.map((body) => JSON.parse(body));
  const config = { apiBaseUrl: model.baseUrl, apiKey: 'none', response_format: requests[0].response_format };
  const suite = {
    providers: [{ id: 'openai:chat:scripted', config }],
    prompts: [
      '[{"role": "system", "content": {{ system | dump }}}, {"role": "user", "content": {{ user | dump }}}]',
    ],
    tests: requests.map(({ messages: [system, user] }) => ({
      vars: { system: system.content, user: user.content },
    })),
  };
  writeFileSync(join(SCRATCH, 'suite.json'), JSON.stringify(suite));
  const flags = ['--no-cache', '--no-write', '--no-table', '--no-progress-bar', '--no-share'];
  return checkedRun(
    model,
    [installPromptfoo(), 'eval', '-c', 'suite.json', '-j', `${CONCURRENCY}`, ...flags],
    {
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      // Whatever it still sends elsewhere ends at our own server, which opens no tunnels.
      HTTPS_PROXY: new URL(model.baseUrl).origin,
      NO_PROXY: '127.0.0.1',
    },
  );
}

export function measureThroughput(): Promise<Ratio[]> {
  return withScriptedModel(REPLY_MS, async (model) => {
    const run = refuteRun(model);
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) times.push((await run()).ms);
    const ideal = (CALLS * REPLY_MS) / CONCURRENCY;
    return [
      {
        work: '256 findings / the ideal',
        ours: median(times),
        theirs: ideal,
        unit: 'ms',
        target: { atMost: 1.25 },
      },
    ];
  });
}

export function measureAgainstPromptfoo(): Promise<Ratio[]> {
  if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('promptfoo needs Node 22 or later.');
  return withScriptedModel(REPLY_MS, async (model) => {
    const ours = refuteRun(model);
    await ours();
    const runs = await inTurn(ROUNDS, ours, promptfooRun(model));
    return [
      { work: '256 findings / promptfoo', ...medians(runs, 'ms'), unit: 'ms', target: { atMost: 1 } },
      { work: 'the same, peak memory', ...medians(runs, 'mb'), unit: 'MB', target: { atMost: 1 } },
    ];
  });
}
