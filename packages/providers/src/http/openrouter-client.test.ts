import { connectModels, OpenRouterClient, resolveModels } from '@refute/providers';
import { expect, test } from 'vitest';
import { modelServer } from '#testing/model-server.js';

test('answers, streamed or not', async () => {
  const server = await modelServer(() => 'hi');
  const request = {
    model: 'scripted',
    messages: [{ role: 'user', content: 'x' }],
    schema: { name: 'verdict', schema: { properties: {} } },
  };
  expect((await new OpenRouterClient({ baseUrl: server.baseUrl }).complete(request)).text).toBe('hi');
  const models = await connectModels({ env: server.env, models: resolveModels([], server.env) });
  expect(await models.client.complete({ ...request, onText() {} })).toMatchObject({
    text: 'hi',
    usage: { promptTokens: 1 },
  });
  await models.close();
});
