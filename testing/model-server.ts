import { httpServer, sendJson } from './http-server.js';

/**
 * A scripted OpenAI-compatible model. `script` gets `{ model, messages, prompt, lens, schema, ids }` and the
 * response. It returns the model's answer (an object or text), or answers itself and returns nothing.
 */
export async function modelServer(script) {
  const calls = [];
  const server = await httpServer(async ({ method, body }, response) => {
    // `doctor` asks for the list of models.
    if (method === 'GET') return sendJson(response, 200, { data: [] });
    const call = describeCall(body);
    calls.push(call);
    const answer = await script(call, response);
    if (answer === undefined) return;
    const content = typeof answer === 'string' ? answer : JSON.stringify(answer);
    const usage = {
      prompt_tokens: Math.ceil(call.prompt.length / 4),
      completion_tokens: Math.ceil(content.length / 4),
    };
    if (!body.stream) {
      const message = { role: 'assistant', content };
      return sendJson(response, 200, { choices: [{ message, finish_reason: 'stop' }], usage });
    }
    const chunks = [
      { choices: [{ delta: { content } }] },
      { choices: [{ delta: {}, finish_reason: 'stop' }] },
      { choices: [], usage },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`);
  });
  const baseUrl = `${server.url}/v1`;
  return { ...server, baseUrl, calls, env: { REFUTE_BASE_URL: baseUrl, REFUTE_MODEL: 'scripted' } };
}

/** What a script wants to know of a chat request, or of an `LLMRequest`. */
export function describeCall({ model, messages, response_format, schema = response_format?.json_schema }) {
  const prompt = messages
    .map(({ content }) => (Array.isArray(content) ? content.map((part) => part.text).join('') : content))
    .join('\n');
  const fields = schema?.schema.properties ?? {};
  return {
    model,
    messages,
    prompt,
    lens: [...prompt.matchAll(/^Lens: (\S+)$/gm)].at(-1)?.[1],
    schema: schema?.name,
    ids: (fields.rulings ?? fields.audit)?.items.properties.id.enum ?? [],
  };
}
