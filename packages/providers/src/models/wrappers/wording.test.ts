import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completion, connect, failure, request, wireServer } from '#testing/model-calls.js';
import { scratchDir } from '#testing/scratch.js';

const nameSetting = (setting) => `<${setting}>`;

test.each([
  ['REFUTE_API_KEY', [401, {}]],
  ['model', [404, {}]],
  ['maxDiffBytes', [400, { error: 'The prompt is too long' }]],
  ['concurrency', [429, {}, { 'retry-after': '3600' }]],
])('an error names %s as the frontend does', async (setting, answer) => {
  const { env } = await wireServer(() => answer);
  const error = await failure((await connect(env, { nameSetting })).ask());
  expect(error).toMatchObject({ setting, message: expect.stringContaining(`<${setting}>`) });
  expect(error.message).not.toContain('--');
  const unworded = await failure((await connect(env)).ask());
  expect(unworded.messageFor(nameSetting)).toBe(error.message);
});

test('so do a retry, the budget, a failure to connect and a notice', async () => {
  const { env } = await wireServer((_, __, number) => (number === 1 ? [429, {}] : [200, completion()]));
  const reasons = [];
  const { ask } = await connect(env, { nameSetting, budgetTokens: 1000 });
  await ask(request('?', { onRetry: ({ reason }) => reasons.push(reason) }));
  expect(reasons).toEqual([expect.stringContaining('<concurrency>')]);
  expect((await failure(ask(request('x'.repeat(9000))))).message).toContain('Raise <budget>');
  expect((await failure(connect(env, { nameSetting, batchIn: 'x' }))).message).toMatch(
    /^<batchIn> needs <cache>/,
  );

  const cacheDir = scratchDir();
  const batch = await connect(env, { nameSetting, cacheDir, batchOut: join(cacheDir, 'calls.jsonl') });
  expect((await failure(batch.ask())).message).toContain('<batchIn>');
  await batch.close();
  expect(batch.notices).toEqual([expect.stringContaining('<batchIn>')]);
});
