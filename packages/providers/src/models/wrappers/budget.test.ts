import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { completion, connect, failure, request, times, wireServer } from '#testing/model-calls.js';
import { scratchDir } from '#testing/scratch.js';
import { Budget } from './budget.js';

const prompt = (tokens) => request('word'.repeat(tokens));
const costing = (prompt_tokens, completion_tokens, extra) =>
  completion('ok', { usage: { prompt_tokens, completion_tokens }, ...extra });
const outcome = (reply) =>
  reply.then(
    () => 'ok',
    ({ code }) => code,
  );

test.each([
  ['the prompts are long', 1000, 50],
  ['the model thinks at length', 10, 1040],
])('five parallel calls with a budget for two make two, when %s', async (_, promptTokens, replyTokens) => {
  const server = await wireServer(() => setTimeout(20, [200, costing(promptTokens, replyTokens)]));
  const { ask } = await connect(server.env, { budgetTokens: 2500 });
  expect((await times(5, () => outcome(ask(prompt(promptTokens))))).sort()).toEqual([
    'budget',
    'budget',
    'budget',
    'ok',
    'ok',
  ]);
  expect(server.requests).toHaveLength(2);
});

test('an ample budget leaves calls parallel', async () => {
  const waiting = [];
  const server = await wireServer(
    () =>
      new Promise((resolve) => {
        if (waiting.push(resolve) === 5) for (const answer of waiting) answer([200, completion()]);
      }),
  );
  const { ask } = await connect(server.env, { budgetTokens: 100_000 });
  expect(await times(5, () => outcome(ask()))).toEqual(Array(5).fill('ok'));
});

test('a reply that was cut off is charged before its retry', async () => {
  const server = await wireServer(() => [200, costing(10, 8192, { finish_reason: 'length' })]);
  const error = await failure((await connect(server.env, { budgetTokens: 10_000 })).ask());
  expect(error).toMatchObject({
    code: 'budget',
    message: expect.stringMatching(/1,798 tokens left.*--budget/),
  });
  expect(server.requests).toHaveLength(1);
});

test('a cache hit is free', async () => {
  const server = await wireServer(() => [200, completion()]);
  const cacheDir = scratchDir();
  await (await connect(server.env, { cacheDir })).ask();
  const { ask } = await connect(server.env, { cacheDir, budgetTokens: 1 });
  expect([await outcome(ask()), await outcome(ask(prompt(1)))]).toEqual(['ok', 'budget']);
});

test('in any order of replies, it neither overspends nor refuses what would fit', async () => {
  const sizes = fc.array(fc.nat(3000), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), sizes, fc.nat(30_000), async (scheduler, tokens, limit) => {
      let spent = 0;
      const complete = async ({ messages }) => {
        await scheduler.schedule(Promise.resolve());
        // No usage is reported, so the estimate is what is charged.
        spent += messages[0].content.length / 4 + 1;
        return { text: 'four' };
      };
      const client = new Budget(limit).wrap({ complete });
      const call = (size) => outcome(client.complete({ messages: [{ content: 'word'.repeat(size) }] }));
      const outcomes = await scheduler.waitFor(Promise.all(tokens.map(call)));
      expect(spent).toBeLessThanOrEqual(limit);
      for (const size of tokens.filter((_, index) => outcomes[index] !== 'ok')) {
        expect(spent + size + 256).toBeGreaterThan(limit);
      }
    }),
  );
});

test('a prompt is taken to cost more with Claude', async () => {
  const { env } = await wireServer(() => [200, costing(10, 1)]);
  const outcomeWith = async (model) =>
    outcome((await connect(env, { models: [model], budgetTokens: 1500 })).ask(prompt(1000)));
  expect([await outcomeWith('openai/gpt'), await outcomeWith('anthropic/claude')]).toEqual(['ok', 'budget']);
});
