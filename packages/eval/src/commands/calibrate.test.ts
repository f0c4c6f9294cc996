import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { evalBench, toJsonl, twinClaims } from '#testing/eval-run.js';
import { refute, refuteEval, repoPath, runNode } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const refusal = (message) => ({ code: 2, stderr: expect.stringMatching(message) });

it('fits a run, and refute then decides by it, on that panel alone', async () => {
  const { run, cli, server, cwd, path } = await evalBench(twinClaims(32));
  await run();
  expect((await cli('calibrate', 'out', '--max-false-alarm', '10%', '-o', 'fit.json')).code).toBe(0);
  expect(JSON.parse(readFileSync(path('fit.json'), 'utf8'))).toMatchObject({
    schemaVersion: 1,
    examined: true,
    weights: { 'consistency@scripted': 0 },
    fitted: { arm: 'examined', sound: 32, flawed: 32, maxFalseAlarm: 0.1 },
  });
  const scored = async (...flags) => (await cli('score', 'out', '--json', ...flags)).json();
  expect(await scored()).toMatchObject({ recall: { value: 1 }, falseAlarm: { value: 0.125 } });
  expect(await scored('--arm', 'panel')).toMatchObject({ falseAlarm: { value: 0.25 } });
  expect(await scored('--calibration', 'fit.json')).toMatchObject({
    recall: { value: 1 },
    falseAlarm: { value: 0 },
  });
  expect(await cli('score', 'out', '--arm', 'hetero')).toMatchObject(
    refusal(/Choose from: examined, panel, single/),
  );

  const judge = (...args) => refute(args, { cwd, env: server.env });
  expect((await judge('80 plus 1 is 81.')).code).toBe(1);
  expect((await judge('80 plus 1 is 81.', '--calibration', 'fit.json')).code).toBe(0);
  expect((await judge('80 plus 1 is 82.', '--calibration', 'fit.json')).code).toBe(1);

  server.calls.length = 0;
  for (const flags of [['-n', '3'], ['-m', 'other'], ['--no-examine']]) {
    expect(await judge('A claim.', '--calibration', 'fit.json', ...flags)).toMatchObject(
      refusal(/was fitted on/),
    );
  }
  expect(await judge('A claim.', '--calibration', 'items.jsonl')).toMatchObject(refusal(/not a calibration/));
  expect(server.calls).toEqual([]);
});

describe('recorded votes', () => {
  /** One voter is right; two outvote it on every other sound item. */
  const ballots = (pairs) =>
    twinClaims(pairs).map(({ id, label }, index) => ({
      id,
      label,
      votes: [
        { voter: 'sharp', refuted: label === 'flawed', confidence: 0.9 },
        { voter: 'loud', refuted: index % 4 !== 2 },
        { voter: 'echo', refuted: index % 4 !== 2 },
      ],
    }));
  const folderWith = (entries) => {
    const cwd = scratchDir({ 'votes.jsonl': toJsonl(entries) });
    return { cwd, cli: (...args) => refuteEval(args, { cwd }) };
  };

  it('are scored by majority, with no quorum counted apart', async () => {
    const [first, ...rest] = ballots(10);
    const silent = {
      ...first,
      votes: first.votes.map((vote, index) => ({ ...vote, refuted: index ? null : false })),
    };
    const { cli } = folderWith([silent, ...rest]);
    expect((await cli('score', 'votes.jsonl', '--json')).json()).toMatchObject({
      recall: { value: 1, low: expect.closeTo(0.7225, 4), high: 1 },
      falseAlarm: { value: 0.4 },
      accuracy: { value: 0.75 },
      inconclusive: 1,
    });
    expect((await cli('score', 'votes.jsonl')).stdout).toMatch(/majority +10\/10 100%/);
  });

  it('give a calibration that fits those voters alone', async () => {
    const { cli, cwd } = folderWith(ballots(40));
    writeFileSync(`${cwd}/fit.json`, (await cli('calibrate', 'votes.jsonl')).stdout);
    expect(
      (await cli('score', 'votes.jsonl', '--calibration', 'fit.json', '--json')).json().accuracy.value,
    ).toBe(1);
    writeFileSync(`${cwd}/other.jsonl`, toJsonl(ballots(2)).replaceAll('echo', 'new'));
    expect(await cli('score', 'other.jsonl', '--calibration', 'fit.json')).toMatchObject(
      refusal(/fitted on echo, loud, sharp/),
    );
  });

  it('get a warning when they catch nothing', async () => {
    const { cli } = folderWith(
      ballots(40).map((ballot) => ({ ...ballot, votes: [{ voter: 'a', refuted: true }] })),
    );
    expect((await cli('calibrate', 'votes.jsonl')).stderr).toContain('catch none');
  });

  it.each([
    [ballots(28), [], /needs at least 29, and the votes hold 28 sound items/],
    [ballots(40), ['--max-false-alarm', '0.05'], /needs at least 59/],
    [ballots(40).filter(({ label }) => label === 'sound'), [], /no flawed item/],
    [ballots(40), ['--max-false-alarm', '10'], /between 0 and 1/],
    [ballots(40), ['--arm', 'panel'], /--arm is for a run/],
  ])('are refused when they cannot give the bound (%#)', async (entries, flags, message) => {
    const { cli, cwd } = folderWith(entries);
    expect(await cli('calibrate', 'votes.jsonl', '-o', 'fit.json', ...flags)).toMatchObject(refusal(message));
    expect(existsSync(`${cwd}/fit.json`)).toBe(false);
  });

  it("are cross-validated by the repository's script", async () => {
    const args = [repoPath('scripts/cross-validate.ts'), folderWith(ballots(60)).cwd];
    const { stdout } = await runNode(repoPath('node_modules/tsx/dist/cli.mjs'), args, { cwd: repoPath('') });
    expect(stdout).toContain('| mean | 100.0% | 50.0% | 100.0% | 0.0% |');
  });
});
