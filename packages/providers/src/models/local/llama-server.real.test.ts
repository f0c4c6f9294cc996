import { claimTarget, pickLenses, runPanel } from '@refute/core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { fitsSchema, llamaServer, smallestModel } from '#testing/real-model.js';
import { OpenRouterClient } from '../../index.js';

const API_KEY = 'test-key';
const COLOUR = { type: 'string', enum: ['red', 'blue'] };
const SCHEMA = {
  type: 'object',
  properties: { colour: COLOUR },
  required: ['colour'],
  additionalProperties: false,
};

let server = null;
// Greedy, so that every run gets the same replies.
beforeAll(async () => {
  server = await llamaServer(await smallestModel(), ['--api-key', API_KEY, '--temp', '0']);
});
afterAll(() => server?.stop());

const connect = (apiKey = API_KEY) =>
  new OpenRouterClient({ baseUrl: server.baseUrl, apiKey, timeoutMs: 600_000 });
const request = (content, more = {}) => ({
  model: 'smallest',
  messages: [{ role: 'user', content }],
  schema: { name: 'colour', schema: SCHEMA },
  ...more,
});

it('gets a reply held to the schema, whole and streamed, and tallies its usage', async () => {
  const client = connect();
  const pieces = [];
  const whole = await client.complete(request('Tell me a story.'));
  const streamed = await client.complete(
    request('Tell me a story.', { onText: (piece) => pieces.push(piece) }),
  );
  for (const { text } of [whole, streamed])
    expect(JSON.parse(text)).toEqual({ colour: expect.stringMatching(/^(red|blue)$/) });
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.join('')).toBe(streamed.text);
  expect(streamed.usage.cachedTokens).toBeGreaterThan(0);
  expect(client.usage).toMatchObject({ calls: 2, promptTokens: whole.usage.promptTokens * 2 });
});

it("gets a vote with the panel's own schema", async () => {
  const options = { model: 'smallest', lenses: pickLenses(1) };
  const { votes } = await runPanel(connect(), claimTarget('Every prime number is odd.'), options);
  expect(votes).toHaveLength(1);
  expect(votes[0]).toSatisfy(fitsSchema);
});

it('tells a prompt that is too long and a wrong key from other failures', async () => {
  await expect(connect().complete(request('many words '.repeat(5000)))).rejects.toMatchObject({
    code: 'context',
  });
  await expect(connect('wrong-key').complete(request('Hello'))).rejects.toMatchObject({ code: 'auth' });
});
