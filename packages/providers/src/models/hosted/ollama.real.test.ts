import { afterAll, beforeAll, expect, it } from 'vitest';
import { connect, failure, NULLABLE_SCHEMA, request } from '#testing/model-calls.js';
import { ollamaServer, smallestModel } from '#testing/real-model.js';

let server = null;
beforeAll(async () => {
  server = await ollamaServer(await smallestModel(), 'smallest');
});
afterAll(() => server?.stop());

const open = (model = 'smallest') => connect(server.env, { models: [`ollama:${model}`] });

it("reads the model's limit, and gets a streamed reply held to a schema with nullable fields", async () => {
  const { ask, contextTokens } = await open();
  const pieces = [];
  const { text } = await ask(
    request('Be brief.', { schema: NULLABLE_SCHEMA, onText: (piece) => pieces.push(piece) }),
  );
  expect(contextTokens).toBe(8192);
  expect(Object.keys(JSON.parse(text))).toEqual(NULLABLE_SCHEMA.schema.required);
  expect(pieces.join('')).toBe(text);
});

it('tells a prompt that is too long and a model that is not pulled from other failures', async () => {
  expect(await failure((await open()).ask(request('0f '.repeat(9000))))).toMatchObject({ code: 'context' });
  expect((await failure((await open('absent')).ask())).message).toContain('ollama pull absent');
});

it('says that its OpenAI-style address needs /v1', async () => {
  const { ask } = await connect(
    { REFUTE_BASE_URL: `http://${server.env.OLLAMA_HOST}` },
    { models: ['smallest'] },
  );
  expect((await failure(ask())).message).toContain('lacks /v1');
});
