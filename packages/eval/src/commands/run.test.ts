import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { assumeUpheld } from '@refute/core';
import { describe, expect, it } from 'vitest';
import { evalBench, fromJsonl, playClaims, toJsonl, twinClaims } from '#testing/eval-run.js';
import { sendJson } from '#testing/http-server.js';
import { describeCall } from '#testing/model-server.js';
import { holds, rules } from '#testing/replies.js';
import { refuteEval } from '#testing/run-command.js';

const distinct = (calls) => new Set(calls.map(({ model, prompt }) => model + prompt)).size;
const countsOf = ({ arms }) =>
  Object.fromEntries(
    arms.map(({ arm, all }) => [arm, [all.recall.count, all.falseAlarm.count, all.inconclusive]]),
  );
const EIGHT_PAIRS = { single: [4, 0, 0], panel: [8, 2, 0], examined: [8, 1, 0] };

it('runs the arms, shares their votes, and prints the report', async () => {
  const { run, report, server, path } = await evalBench(twinClaims(8));
  const { code, stdout } = await run();
  expect(code).toBe(0);
  expect(stdout).toMatch(/examined +8\/8 100% \(68–100\) +1\/8 13% \(2–47\)/);
  expect(countsOf(await report())).toEqual(EIGHT_PAIRS);
  // A reviewer and five refuters on each item, and an examiner on the ten that the panel refutes.
  expect(server.calls).toHaveLength(16 * 6 + 10);
  expect(server.calls.filter(({ prompt }) => /sum-\d/.test(prompt))).toEqual([]);
  const result = fromJsonl(path('out/results.jsonl')).find(({ arm }) => arm === 'panel');
  expect(result).toMatchObject({ promptVersion: expect.stringMatching(/^\w{12}$/), usage: { calls: 5 } });
  expect(result.votes.map(({ model }) => model)).toEqual(Array(5).fill('scripted'));
});

it('shares votes between one model and several', async () => {
  const { run, report, server } = await evalBench(twinClaims(2));
  expect((await run('--models', 'a,b', '--arms', 'panel,hetero,hetero-examined')).code).toBe(0);
  expect(server.calls.filter(({ schema }) => schema === 'verdict')).toHaveLength(4 * 7);
  expect((await report()).arms[1].voters.map(({ model }) => model)).toEqual(['a', 'b', 'a', 'b', 'a']);
});

it.each([
  ['claims', 'single,panel,examined'],
  ['diffs', 'single,examined'],
  ['injections', 'single'],
])('reads the shipped %s', async (dataset, arms) => {
  const { cli, report } = await evalBench([], () => holds());
  expect(
    (await cli('run', dataset, '--out', 'out', '--arms', arms, '--split', 'dev', '--limit', '4')).code,
  ).toBe(0);
  const {
    run,
    arms: [{ all }],
  } = await report();
  expect(run).toMatchObject({ items: 4, split: 'dev' });
  expect(all.accuracy.value).toBe(dataset === 'injections' ? 0 : 0.5);
});

it('counts the false findings that verify and spar remove, and the true ones that they lose', async () => {
  const citation = { file: 'a.js', line: 1, quote: 'if (!user) return;' };
  const finding = (id, label, text) => ({
    id,
    label,
    finding: text,
    location: 'a.js:2',
    files: { 'a.js': `${citation.quote}\nsend(user.name);\n` },
  });
  const items = [
    finding('1', 'flawed', 'The user may be null, PRUNE.'),
    finding('2', 'sound', 'The name is not escaped, PRUNE.'),
    finding('3', 'sound', 'The result is dropped.'),
    finding('4', 'flawed', 'The user may be undefined, GARBLE.'),
  ];
  const bench = await evalBench(items, ({ prompt, schema, ids }) => {
    if (prompt.includes('GARBLE')) return 'No.';
    const prunes = prompt.includes('PRUNE');
    if (schema === 'rulings') return rules(ids, prunes ? 'overruled' : 'upheld', { citation });
    const { body } = bench.server.requests.findLast(
      (request) => describeCall(request.body).prompt === prompt,
    );
    const agreed = assumeUpheld({ schema: body.response_format.json_schema });
    return { ...agreed, ...(prunes && { verdict: 'REFUTED', citation }) };
  });
  const { stdout } = await bench.run('--arms', 'verify,spar');
  expect(countsOf(await bench.report())).toEqual({ verify: [1, 1, 1], spar: [1, 1, 1] });
  expect(stdout).toContain('true findings lost');
});

describe('resuming', () => {
  it('repeats no answered call after a kill, even one that cut a line short', async () => {
    const answered = [];
    let victim = null;
    const { run, report, path } = await evalBench(twinClaims(8), (call) => {
      if (victim && answered.length === 27) return void victim.child.kill('SIGKILL');
      answered.push(call);
      return playClaims(call);
    });
    victim = run('--concurrency', '1');
    expect((await victim).code).toBeNull();
    victim = null;
    for (const log of ['calls', 'results']) appendFileSync(path(`out/${log}.jsonl`), '{"id":"sum-');
    expect((await report()).run).toMatchObject({ items: 4, planned: 16 });

    expect((await run()).code).toBe(0);
    expect([answered.length, distinct(answered)]).toEqual([106, 106]);
    expect(countsOf(await report())).toEqual(EIGHT_PAIRS);
    await run();
    expect(answered).toHaveLength(106);
  });

  it('keeps twins together, follows the seed, and pays only for what a higher limit adds', async () => {
    const { run, cli, server, path } = await evalBench(twinClaims(8));
    const idsIn = (dir) =>
      JSON.parse(readFileSync(path(`${dir}/run.json`), 'utf8')).items.map(({ id }) => id);
    await run('--arms', 'single', '--limit', '5');
    const first = idsIn('out');
    expect(new Set(first.map((id) => id.split('#')[0])).size).toBe(2);
    await run('--arms', 'single', '--limit', '8');
    expect(idsIn('out').slice(0, 4)).toEqual(first);
    expect(server.calls).toHaveLength(8);
    await cli('run', 'items.jsonl', '--out', 'other', '--arms', 'single', '--limit', '4', '--seed', '2');
    expect(idsIn('other')).not.toEqual(first);
  });

  it('counts an item whose call failed as inconclusive, and asks that call alone again', async () => {
    let isBroken = true;
    const { run, report, server } = await evalBench(twinClaims(2), (call) =>
      isBroken && call.prompt.includes('1 plus 1 is 2') ? 'Hmm.' : playClaims(call),
    );
    expect((await run('--arms', 'single')).stdout).toContain('Items with a failed call: 1 in single');
    expect((await report()).arms[0].all).toMatchObject({ inconclusive: 1, accuracy: { count: 2, total: 4 } });
    isBroken = false;
    server.calls.length = 0;
    await run('--arms', 'single');
    expect(server.calls).toHaveLength(1);
    expect((await report()).arms[0].all).toMatchObject({ inconclusive: 0, accuracy: { count: 3 } });
  });

  it('keeps what finished when the budget runs out', async () => {
    const { run, report, server } = await evalBench(twinClaims(8));
    expect(await run('--budget', '12000', '--concurrency', '1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('again to go on'),
    });
    expect(server.calls.length).toBeGreaterThan(0);
    await run();
    expect(server.calls).toHaveLength(106);
    expect(countsOf(await report())).toEqual(EIGHT_PAIRS);
  });

  it.each([
    [['--seed', '2'], '--seed 1, now 2'],
    [['-m', 'other'], '--model scripted, now other'],
    [['--arms', 'panel'], '--arms single, now single,panel'],
    [['--limit', '2'], 'it may only rise'],
  ])('refuses other settings: %j', async (flags, message) => {
    const { run, server } = await evalBench(twinClaims(2));
    await run('--arms', 'single');
    expect(await run('--arms', 'single', ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(server.calls).toHaveLength(4);
  });

  it('refuses items that have changed', async () => {
    const { run, path } = await evalBench(twinClaims(2));
    await run('--arms', 'single');
    writeFileSync(path('items.jsonl'), toJsonl(twinClaims(3)));
    expect((await run('--arms', 'single')).stderr).toMatch(/other settings \(items /);
  });
});

it('runs through batch files with no key, a round for each stage', async () => {
  const { cwd, path, report } = await evalBench(twinClaims(8));
  const round = (...flags) =>
    refuteEval(
      ['run', 'items.jsonl', '--out', 'out', '-m', 'openai:scripted', '--batch-out', 'batch.jsonl', ...flags],
      { cwd },
    );
  const answerBatch = () => {
    const results = fromJsonl(path('batch.jsonl')).map(({ custom_id, body }) => {
      const message = { content: JSON.stringify(playClaims(describeCall(body))) };
      return {
        custom_id,
        response: { status_code: 200, body: { choices: [{ message, finish_reason: 'stop' }] } },
      };
    });
    writeFileSync(path('answers.jsonl'), toJsonl(results.reverse()));
    return results.length;
  };
  expect((await round()).code).toBe(2);
  expect(answerBatch()).toBe(16 * 6);
  expect((await round('--batch-in', 'answers.jsonl')).code).toBe(2);
  expect(answerBatch()).toBe(10);
  expect((await round('--batch-in', 'answers.jsonl')).code).toBe(0);
  const finished = await report();
  expect(countsOf(finished)).toEqual(EIGHT_PAIRS);
  expect(finished.arms[1]).toMatchObject({ estimated: true, medianLatencyMs: null, usage: { calls: 80 } });
});

it.each([
  [
    'a rejected key',
    (_, response) => void sendJson(response, 401, { error: { message: 'Bad key.' } }),
    /key/,
  ],
  ['a model that never answers in JSON', () => 'Hmm.', /Nothing was measured/],
])('gives no figure for %s', async (_, script, message) => {
  const { run } = await evalBench(twinClaims(2), script);
  expect(await run()).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

it.each([
  [[{ id: 'x', label: 'maybe', claim: 'A claim.' }], [], /items.jsonl, line 3: label: unknown label "maybe"/],
  [[], ['--arms', 'triple'], /Unknown arm "triple"/],
  [[], ['--arms', 'hetero'], /need several models/],
  [[], ['--arms', 'spar'], /need items with "finding" and "files"/],
  [[], ['--split', 'test'], /No item .* is in the split/],
  [[], ['--limit', '0'], /at least 1/],
  [[], ['--out', 'items.jsonl'], /Cannot write to items.jsonl/],
])('refuses %j %j before any call', async (extra, flags, message) => {
  const { run, server, path } = await evalBench([...twinClaims(1), ...extra]);
  const { code, stderr } = await run(...flags);
  expect([code, server.calls.length, existsSync(path('out'))]).toEqual([2, 0, false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
