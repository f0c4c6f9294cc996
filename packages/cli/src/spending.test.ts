import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { completion } from '#testing/model-calls.js';
import { describeCall, modelServer } from '#testing/model-server.js';
import { holds, objects, rules } from '#testing/replies.js';
import { refute } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const FINDINGS = ['--findings', '-', '--json'];
const input = 'The first leaks.\nThe second leaks.\n';

it('foresees calls and tokens with --dry-run, without a key', async () => {
  const { env } = await modelServer(() => holds());
  const { calls, promptTokens } = (await refute(FINDINGS, { env, input })).json().usage;
  const dry = await refute([...FINDINGS, '--dry-run'], { input });
  expect(dry.code).toBe(0);
  expect(dry.json()).toMatchObject({
    outcome: 'skipped',
    estimate: { calls, promptTokens: expect.closeTo(promptTokens, -2) },
  });
  expect(dry.json().results.map(Object.keys)).toEqual([['target'], ['target']]);
});

it('stays within --budget, and does not pass what it could not afford', async () => {
  const { env } = await modelServer(() => holds());
  const run = await refute([...FINDINGS, '--budget', '2000'], { env, input });
  const { promptTokens, completionTokens, calls } = run.json().usage;
  expect(calls).toBeGreaterThan(0);
  expect(promptTokens + completionTokens).toBeLessThanOrEqual(2000);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Raise --budget') });
});

it('pays only for what was missing when a killed run starts again', async () => {
  const { env, calls } = await modelServer(() => (calls.length === 8 ? undefined : holds()));
  const args = [...FINDINGS, '--cache', scratchDir(), '--concurrency', '1'];
  const killed = refute(args, { env, input });
  await vi.waitUntil(() => calls.length === 8, { timeout: 50_000 });
  killed.child.kill('SIGKILL');
  await killed;
  expect((await refute(args, { env, input })).json()).toMatchObject({
    outcome: 'survived',
    usage: { calls: 3 },
  });
});

it('does not keep a repair whose citation fails', async () => {
  let quote = 'an invented line';
  const { env } = await modelServer(() => objects({ citation: { file: 'a.js', line: 1, quote } }));
  const args = ['--pr', '-', '-n', '1', '--no-examine', '--cache', scratchDir()];
  const diff = '--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-old\n+new\n';
  expect((await refute(args, { env, input: diff })).code).toBe(2);
  quote = 'new';
  expect((await refute(args, { env, input: diff })).code).toBe(1);
});

it('goes through votes and cross-examination in rounds of batch files', async () => {
  const cwd = scratchDir();
  const args = [...FINDINGS, '-m', 'openai:m', '--cache', 'cache', '--batch-out', 'calls.jsonl'];
  const runBatch = () => {
    const lines = readFileSync(join(cwd, 'calls.jsonl'), 'utf8').trim().split('\n');
    const results = lines.reverse().map((line) => {
      const { custom_id, body } = JSON.parse(line);
      const { lens, ids, prompt } = describeCall(body);
      const answer = lens ? (prompt.includes('The first') ? objects() : holds()) : rules(ids, 'upheld');
      return JSON.stringify({
        custom_id,
        response: { status_code: 200, body: completion(JSON.stringify(answer)) },
      });
    });
    writeFileSync(join(cwd, 'results.jsonl'), results.join('\n'));
    return results.length;
  };
  const round = async (...more) =>
    (await refute([...args, ...more], { cwd, input })).json().results.map(({ outcome }) => outcome);

  expect(await round()).toEqual(['inconclusive', 'inconclusive']);
  expect(runBatch()).toBe(10);
  expect(await round('--batch-in', 'results.jsonl')).toEqual(['inconclusive', 'survived']);
  expect(runBatch()).toBe(1);
  expect(await round('--batch-in', 'results.jsonl')).toEqual(['refuted', 'survived']);
});
