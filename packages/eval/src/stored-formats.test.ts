import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { evalBench } from '#testing/eval-run.js';
import { refute, repoPath } from '#testing/run-command.js';
import { promptVersion } from './run/prompt-version.js';

const saved = (name) => repoPath(`packages/eval/fixtures/format-1/${name}`);

async function savedRun() {
  const bench = await evalBench([]);
  cpSync(saved('run'), bench.path('out'), { recursive: true });
  cpSync(saved('items.jsonl'), bench.path('items.jsonl'));
  const setPromptVersion = (version) => {
    const manifest = JSON.parse(readFileSync(saved('run/run.json'), 'utf8'));
    writeFileSync(bench.path('out/run.json'), JSON.stringify({ ...manifest, promptVersion: version }));
  };
  return { ...bench, setPromptVersion };
}

it('reports and scores a saved run', async () => {
  const { report, cli } = await savedRun();
  const { arms } = await report();
  expect(arms.map(({ arm, all, usage }) => [arm, all.accuracy.count, usage.calls])).toEqual([
    ['single', 5, 6],
    ['panel', 5, 30],
    ['examined', 5, 34],
  ]);
  expect(
    (await cli('score', 'out', '--calibration', saved('calibration.json'), '--json')).json(),
  ).toMatchObject({
    accuracy: { count: 6, total: 6 },
  });
});

it('resumes a saved run, unless the prompts have changed', async () => {
  const { run, report, server, setPromptVersion } = await savedRun();
  setPromptVersion('earlier');
  expect((await run()).stderr).toContain('prompt version earlier, now');

  // The prompts may have moved on since the run was saved; its format may not.
  setPromptVersion(await promptVersion());
  expect((await run()).code).toBe(0);
  expect((await report()).run.items).toBe(8);
  expect(new Set(server.calls.map(({ prompt }) => /\d+ plus 1 is \d+/.exec(prompt)[0])).size).toBe(2);
});

it('decides by a saved calibration', async () => {
  const { server } = await evalBench([]);
  const judge = async (claim) =>
    (await refute([claim, '--calibration', saved('calibration.json'), '--json'], { env: server.env })).json()
      .results[0];
  expect(await judge('8 plus 1 is 10.')).toMatchObject({
    outcome: 'refuted',
    reason: expect.stringContaining('calibrated'),
  });
  // Three lenses object to this one, which is a majority.
  expect((await judge('8 plus 1 is 9.')).outcome).toBe('survived');
});

it('reports a saved run on commits', async () => {
  const { cli } = await evalBench([]);
  const { arms } = (await cli('report', repoPath('packages/eval/fixtures/format-2'), '--json')).json();
  expect(arms.map(({ arm, recall, twins }) => [arm, recall.count, twins.sum])).toEqual([
    ['agent', 0, 1],
    ['review', 1, 0],
  ]);
});
