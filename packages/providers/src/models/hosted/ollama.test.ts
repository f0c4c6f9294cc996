import { expect, test } from 'vitest';
import { connect, failure, request, wireServer } from '#testing/model-calls.js';

/** An Ollama whose model holds `limit` tokens, takes a token a character, and replies with `replyTokens`. */
async function ollama(limit, replyTokens = 10, env = {}) {
  const contexts = [];
  const server = await wireServer(({ messages, options }) => {
    if (!messages) return [200, { model_info: { 'm.vision.context_length': 64, 'm.context_length': limit } }];
    contexts.push(options.num_ctx);
    const prompt = messages[1].content.length;
    const room = Math.min(options.num_ctx, limit) - prompt;
    if (room <= 0) return [400, { error: 'the input length exceeds the context length' }];
    const written = Math.min(replyTokens, room, options.num_predict);
    const done_reason = written < replyTokens ? 'length' : 'stop';
    return [
      200,
      { message: { content: 'ok' }, done: true, done_reason, prompt_eval_count: prompt, eval_count: written },
    ];
  });
  return { contexts, ...(await connect({ OLLAMA_HOST: server.url, ...env }, { models: ['ollama:m'] })) };
}

test.each([
  [4096, {}, 4096],
  [131_072, {}, 131_072],
  [131_072, { OLLAMA_CONTEXT_LENGTH: '16384' }, 16_384],
  [4096, { OLLAMA_CONTEXT_LENGTH: '16384' }, 4096],
])('a model of %i tokens, with %j, has diffs packed for %i', async (limit, env, packed) => {
  expect((await ollama(limit, 10, env)).contextTokens).toBe(packed);
});

test('the context grows for a prompt that was underestimated, and stays grown', async () => {
  const { ask, contexts } = await ollama(32_768);
  await ask(request('f'.repeat(10_000)));
  await ask();
  expect(contexts).toEqual([8192, 16_384, 16_384]);
});

test('it grows for a reply that filled it', async () => {
  const { ask, contexts } = await ollama(40_960, 20_000);
  expect((await ask()).text).toBe('ok');
  expect(contexts).toEqual([8192, 40_960]);
});

test.each([
  ['prompt', 'f'.repeat(9000), 10],
  ['reply', 'f'.repeat(4000), 5000],
])('a %s that the model cannot hold fails at once', async (_, prompt, replyTokens) => {
  const { ask, contexts } = await ollama(8192, replyTokens);
  expect(await failure(ask(request(prompt)))).toMatchObject({ code: 'context', setting: 'maxDiffBytes' });
  expect(contexts).toEqual([8192]);
});

test('a model that is not there gets `ollama pull`', async () => {
  const { url } = await wireServer(() => [404, { error: "model 'q:8b' not found" }]);
  const { ask } = await connect({ OLLAMA_HOST: url }, { models: ['ollama:q:8b'] });
  expect(await failure(ask())).toMatchObject({
    code: 'model',
    message: expect.stringContaining('ollama pull q:8b'),
  });
});
