import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { completion, connect, request, sharing, times, wireServer } from '#testing/model-calls.js';

const MESSAGE = { content: [{ type: 'text', text: 'ok' }], stop_reason: 'end_turn' };
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const anthropic = ({ url }) =>
  connect({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'k' }, { models: ['anthropic:m'] });

test('siblings go once the first reply has begun, not before and not after it ends', async () => {
  const order = [];
  let first: ServerResponse;
  const server = await wireServer(async (_, response, number) => {
    if (number === 1) {
      await setTimeout(200);
      order.push('begun');
      first = response.writeHead(200, { 'content-type': 'text/event-stream' });
      return void first.write(event({ type: 'message_start', message: {} }));
    }
    order.push('sibling');
    if (number === 3)
      first.end(
        event({ delta: { type: 'text_delta', text: 'ok' } }) + event({ delta: { stop_reason: 'end_turn' } }),
      );
    return [200, MESSAGE];
  });
  const { ask } = await anthropic(server);
  await times(3, (lens) => ask(sharing(lens)));
  expect(order).toEqual(['begun', 'sibling', 'sibling']);
});

test('siblings go when the first call fails', async () => {
  const server = await wireServer((_, __, number) => (number === 1 ? [400, {}] : [200, MESSAGE]));
  const { ask } = await anthropic(server);
  const results = await Promise.allSettled([0, 1, 2].map((lens) => ask(sharing(lens))));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
});

test.each([
  ['on a generic server', ({ env }) => connect(env, { models: ['anthropic/m'] }), sharing, completion()],
  ['for a short prefix', anthropic, (lens) => request(`Short. ${lens}`, { sharedChars: 6 }), MESSAGE],
])('no call goes ahead %s', async (_, open, make, reply) => {
  const waiting = [];
  const server = await wireServer(
    () =>
      new Promise((resolve) => {
        if (waiting.push(resolve) === 3) for (const answer of waiting) answer([200, reply]);
      }),
  );
  const { ask } = await open(server);
  await times(3, (lens) => ask(make(lens)));
  expect(server.requests.map(({ body }) => typeof body.messages.at(-1).content)).toEqual(
    Array(3).fill('string'),
  );
});
