import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { evalBench, twinClaims } from '#testing/eval-run.js';

it('gives the figures that the scripted faults imply, with no model call', async () => {
  const { run, report, server } = await evalBench(twinClaims(8));
  await run();
  server.calls.length = 0;
  const { arms, differences, missed } = await report();
  const [single, panel, examined] = arms;
  expect(server.calls).toEqual([]);

  expect(single.all.accuracy).toMatchObject({ count: 12, total: 16, value: 0.75 });
  expect(panel.hard.falseAlarm).toMatchObject({ count: 1, total: 4 });
  expect(arms.map(({ usage }) => usage.calls)).toEqual([16, 80, 90]);
  expect(examined.medianLatencyMs).toBeGreaterThanOrEqual(panel.medianLatencyMs);
  expect(
    differences.map(({ arm, baseline, all }) => [arm, baseline, all.recall.value, all.falseAlarm.value]),
  ).toEqual([
    ['panel', 'single', 0.5, 0.25],
    ['examined', 'single', 0.5, 0.125],
    ['examined', 'panel', 0, -0.125],
  ]);
  expect(
    examined.voters.map((voter) => [
      voter.lens,
      voter.caught.count,
      voter.criedWolf.count,
      voter.overruled,
      voter.abstained,
    ]),
  ).toEqual([
    ['correctness', 8, 0, 0, 0],
    ['evidence', 8, 1, 1, 0],
    ['edgecases', 8, 1, 1, 0],
    ['security', 0, 0, 0, 16],
    ['consistency', 0, 1, 1, 0],
  ]);
  expect(panel.sharedErrors).toContainEqual({
    lenses: ['evidence', 'edgecases'],
    items: 16,
    bothWrong: 2,
    expected: 0.25,
    correlation: 1,
  });
  expect(missed.map(({ id, by }) => `${id} ${by.map(({ arm }) => arm)}`).sort()).toEqual([
    'sum-0#sound panel,examined',
    'sum-1#flawed single',
    'sum-3#flawed single',
    'sum-4#sound panel',
    'sum-5#flawed single',
    'sum-7#flawed single',
  ]);
});

it("takes the format from the file's ending, and keeps an item's text as text", async () => {
  const id = '<img src=x> | \x1b[31m[a](b)';
  const { run, cli, path } = await evalBench([{ id, label: 'flawed', claim: '1 plus 1 is 3.' }]);
  const { stdout } = await run('--arms', 'single');
  expect(stdout).toContain('<img src=x> | [a](b)');
  expect(stdout).not.toMatch(/NaN|undefined|hard item/);

  const saved = async (name) => {
    expect(await cli('report', 'out', '-o', name)).toMatchObject({ code: 0, stdout: '' });
    return readFileSync(path(name), 'utf8');
  };
  expect(await saved('new/report.md')).toContain('| &lt;img src=x> \\| \\[a\\](b) | flawed | single |');
  expect(await saved('report.HTML')).toContain('<td>&lt;img src=x&gt; | [a](b)</td>');
  expect(JSON.parse(await saved('report.json')).missed[0].id).toBe(id);
});

it('says what is wrong with a folder', async () => {
  const { run, cli, path } = await evalBench(twinClaims(1));
  const refusal = async (...args) => {
    const { code, stderr } = await cli('report', ...args);
    expect(code).toBe(2);
    return stderr;
  };
  expect(await refusal('out')).toContain('holds no run');
  await run('--arms', 'single');
  expect(await refusal('out', '--json', '--format', 'html')).toContain('disagree');
  appendFileSync(path('out/results.jsonl'), '{"id":1}\n');
  expect(await refusal('out')).toContain('line 3, is damaged');
  writeFileSync(path('out/results.jsonl'), '');
  expect(await refusal('out')).toContain('no finished item');
  writeFileSync(path('out/run.json'), '{"schemaVersion":2}');
  expect(await refusal('out')).toContain('not in run format 1');
});

it('compares two runs item by item, and starts no line of HTML with a workflow command', async () => {
  const items = twinClaims(2).map((item) => ({ ...item, id: `${item.id}\n::error::x` }));
  const { run, cli } = await evalBench(items);
  await run('--arms', 'single');
  await cli('run', 'items.jsonl', '--out', 'other', '--arms', 'panel');
  expect((await cli('report', 'out', 'other')).stdout).toMatch(/other: panel vs out: single +\+50 /);
  const { stdout } = await cli('report', 'out', '--format', 'html');
  expect(stdout).toContain('error::x');
  expect(stdout).not.toMatch(/^\s*::error/m);
});
