import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { fromJsonl, toJsonl } from '#testing/eval-run.js';
import { playShop, shopBench } from '#testing/history-run.js';
import { sendJson } from '#testing/http-server.js';
import { refute, refuteEval } from '#testing/run-command.js';

const callsOf = ({ calls }, name) => calls.filter(({ schema }) => schema === name);

it('scores by place, shows no arm anything later than the commit, and lets a blind judge come later', async () => {
  const { run, score, server, path, cli } = await shopBench();
  const first = await run();
  expect(first.code, first.stderr).toBe(0);
  expect(first.stdout).toMatch(/known bug found +1\/1 .* 1\/1/);
  expect(await score('agent')).toMatchObject({ recall: { value: 1 }, falseAlarm: { value: 1 } });
  expect(await score('review')).toMatchObject({ recall: { value: 1 }, falseAlarm: { value: 0 } });
  expect(server.calls.some(({ prompt }) => prompt.includes('tax = 0.19'))).toBe(true);
  expect(server.calls.filter(({ prompt }) => /SUBJECT|LATER|KNOWN-BUG/.test(prompt))).toEqual([]);

  const asked = server.calls.length;
  expect((await run('--judge', 'wise')).code).toBe(0);
  const judged = server.calls.slice(asked);
  expect(judged.map(({ model, schema }) => `${model} ${schema}`)).toEqual(Array(3).fill('wise judgement'));
  expect(judged.filter(({ prompt }) => /agent|refuter|upheld/i.test(prompt))).toEqual([]);
  expect(await score('agent')).toMatchObject({
    recall: { value: 0 },
    nearLines: { value: 1 },
    twins: { sum: 1 },
    falseBlocking: { sum: 2 },
  });
  const review = await score('review');
  expect(review).toMatchObject({ topThree: { value: 1 }, twins: { sum: 0 }, falseBlocking: { sum: 0 } });
  expect(review.freshTokens.sum).toBeLessThan(review.tokens.sum / 2);

  expect((await run()).stdout).toContain('judge wise');
  expect(server.calls).toHaveLength(asked + 3);
  const { missed } = (await cli('report', path('out'), '--split', 'test', '--json')).json();
  expect(missed).toMatchObject([{ arm: 'agent', label: 'flawed' }]);
  expect((await refute(['show', missed[0].report])).stdout).toContain('Slow again');
});

it('finds clones by name, takes the settings of review, and compares two runs item by item', async () => {
  const { repo, items, server, path } = await shopBench();
  mkdirSync(path('repos/acme'), { recursive: true });
  repo.git('clone', '-q', '--bare', repo.dir, path('bare'));
  symlinkSync(path('bare'), path('repos/acme/shop'));
  const cli = (...args) => refuteEval(args, { cwd: path('.'), env: server.env });
  const run = (...flags) => cli('run', 'items.jsonl', '--repos', 'repos', ...flags);
  await run('--out', 'a', '--arms', 'agent', '-m', 'plain');
  const chosen = ['--out', 'b', '--arms', 'review', '--ids', items[0].commit.slice(0, 7)];
  await run(...chosen, '-n', '3');
  expect(server.calls.filter(({ model }) => model === 'plain')).toHaveLength(2);
  expect(server.calls.filter(({ lens }) => lens)).toHaveLength(3 * 2);
  expect((await run(...chosen)).stderr).toContain('--refuters 3, now none');

  const report = (await cli('report', 'a', 'b', '--json')).json();
  expect(report).toMatchObject({
    items: 1,
    differences: [{ arm: 'b: review', baseline: 'a: agent', recall: { value: 0 }, findings: { value: -1 } }],
  });
  await cli('report', 'a', 'b', '-o', 'both.html');
  expect(readFileSync(path('both.html'), 'utf8')).toContain('<svg');
});

it('counts a dry run with no model and no folder', async () => {
  const { repo, path } = await shopBench();
  const { stdout } = await refuteEval(['run', path('items.jsonl'), '--dry-run'], { cwd: repo.dir });
  expect(stdout).toMatch(/agent +2 +[\d,]+\n +review +4 /);
});

it('refuses a second run on the same folder while the first is under way', async () => {
  let open: () => void;
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  const { run, server, path } = await shopBench((call) => gate.then(() => playShop(call)));
  const first = run();
  await vi.waitUntil(() => server.calls.length > 0, { timeout: 60_000 });
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('Another run is using') });
  open();
  expect((await first).code).toBe(0);
  expect(fromJsonl(path('out/results.jsonl'))).toHaveLength(4);
  expect(existsSync(path('out/run.lock'))).toBe(false);
});

it.each(['rulings', 'judgement'])('says that the call for %s failed, and resumes with it', async (name) => {
  let isDown = true;
  const { run, server, score } = await shopBench((call, response) =>
    isDown && call.schema === name
      ? sendJson(response, 404, { error: { message: 'Gone.' } })
      : playShop(call),
  );
  expect((await run('--judge', 'wise')).stderr).toContain('Gone');
  isDown = false;
  const hunts = callsOf(server, 'objections').length;
  expect((await run('--judge', 'wise')).code).toBe(0);
  expect(callsOf(server, 'objections')).toHaveLength(hunts);
  expect(await score('review')).toMatchObject({ failed: 0, recall: { value: 1 } });
});

it('names what is wrong with the items or the flags before any call', async () => {
  const { run, items, server, path } = await shopBench();
  const fails = async (message, ...flags) =>
    expect(await run(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  await fails('Choose from: agent, review, proved', '--arms', 'panel');
  await fails('starts with "nothing"', '--ids', 'nothing');
  await fails('Clone acme/shop there', '--repos', path('none'));
  writeFileSync(path('items.jsonl'), toJsonl([{ ...items[0], commit: 'abcdef12' }]));
  await fails('lacks the commit abcdef12');
  writeFileSync(path('items.jsonl'), Buffer.from(toJsonl([{ ...items[0], bug: 'Größe' }]), 'latin1'));
  await fails('UTF-8');
  expect(server.calls).toEqual([]);
  expect(existsSync(path('out'))).toBe(false);
});
