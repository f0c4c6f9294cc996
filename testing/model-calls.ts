import { connectModels } from '@refute/providers';
import { onTestFinished } from 'vitest';
import { httpServer, sendJson } from './http-server.js';

export const SCHEMA = {
  name: 'verdict',
  schema: {
    type: 'object',
    properties: { refuted: { type: 'boolean' } },
    required: ['refuted'],
    additionalProperties: false,
  },
};

const closed = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const orNull = (schema) => ({ anyOf: [schema, { type: 'null' }] });
const ID = { type: 'string', enum: ['a', 'b'] };

/** Each kind of field that a ruling may leave null. */
export const NULLABLE_SCHEMA = {
  name: 'rulings',
  schema: closed({
    sameAs: orNull(ID),
    title: orNull({ type: 'string' }),
    citation: orNull(closed({ line: { type: 'integer' } })),
    rulings: { type: 'array', items: closed({ id: ID, sameAs: orNull(ID) }) },
  }),
};

export const request = (content = 'Is it so?', extra = {}) => ({
  model: 'm',
  messages: [
    { role: 'system', content: 'Answer in JSON.' },
    { role: 'user', content },
  ],
  schema: SCHEMA,
  ...extra,
});

/** A request whose prefix is long enough for a provider to cache. */
export function sharing(lens, extra = {}) {
  const shared = 'A line of the target.\n'.repeat(300);
  return request(`${shared}Lens: ${lens}`, { sharedChars: shared.length, ...extra });
}

/** The body of a chat completion. */
export const completion = (content = 'ok', { finish_reason = 'stop', usage, ...message } = {}) => ({
  choices: [{ message: { role: 'assistant', content, ...message }, finish_reason }],
  usage: usage ?? { prompt_tokens: 10, completion_tokens: 2 },
});

export function sendEvents(response, events, last = 'data: [DONE]\n\n') {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('') + last);
}

/** A server whose `script` gets `(body, response, number)` and returns `[status, body, headers?]`, or answers itself. */
export async function wireServer(script) {
  let number = 0;
  const server = await httpServer(async ({ body }, response) => {
    const answer = await script(body, response, ++number);
    if (answer) sendJson(response, ...answer);
  });
  return { ...server, env: { REFUTE_BASE_URL: `${server.url}/v1` } };
}

/** Connected models until the test ends. `ask` goes to the first unless its request names another. */
export async function connect(env, { models = ['m'], ...options } = {}) {
  const notices = [];
  const connected = await connectModels({ env, models, onNotice: (text) => notices.push(text), ...options });
  onTestFinished(() => connected.close());
  const ask = (asked = request()) =>
    connected.client.complete(asked.model === 'm' ? { ...asked, model: models[0] } : asked);
  return { ...connected, ask, notices };
}

export const failure = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(value)}`)),
    (error) => error,
  );

export const times = (amount, make) => Promise.all(Array.from({ length: amount }, (_, index) => make(index)));
