import { httpServer, sendJson } from './http-server.js';

const USAGE = { input: 100, cached: 30, output: 20 };

/**
 * A scripted model that speaks the APIs of both `claude` and `codex`. `script` gets `{ agent, model, prompt,
 * ids, step, headers, body }`, where `prompt` is all the text sent and `step` counts requests. It returns
 * `{ answer }`, `{ prose }`, `{ write: { path, content } }`, `{ tool, input }` or `{ status, error }`.
 */
export async function agentServer(script) {
  const calls = [];
  const server = await httpServer(async ({ method, url, headers, body }, response) => {
    const agent = { '/v1/messages': 'claude', '/v1/responses': 'codex' }[url.split('?')[0]];
    if (method !== 'POST' || !agent) return sendJson(response, 404, {});
    const schema =
      body.text?.format?.schema ?? body.tools?.find(({ name }) => name === 'StructuredOutput')?.input_schema;
    const call = {
      agent,
      model: body.model,
      prompt: stringsOf([body.system, body.instructions, body.messages, body.input]).join('\n'),
      schema,
      ids: schema?.properties.rulings?.items.properties.id.enum ?? [],
      step: calls.length,
      headers,
      body,
    };
    calls.push(call);
    const move = await script(call);
    if (move.status) return sendJson(response, move.status, { type: 'error', error: move.error });
    const events = (agent === 'claude' ? claudeEvents : codexEvents)(move, call);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  return { url: server.url, calls };
}

function stringsOf(value) {
  if (typeof value === 'string') return [value];
  return Object.values(value ?? {}).flatMap(stringsOf);
}

function claudeEvents({ answer, prose, write, tool, input }, { model, step }) {
  const use = (name, args) => [
    { type: 'tool_use', id: `toolu_${step}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(args) },
  ];
  const [content_block, delta] = (answer && use('StructuredOutput', answer)) ??
    (write && use('Write', { file_path: write.path, content: write.content })) ??
    (tool && use(tool, input)) ?? [
      { type: 'text', text: '' },
      { type: 'text_delta', text: prose },
    ];
  const usage = {
    input_tokens: USAGE.input - USAGE.cached,
    cache_read_input_tokens: USAGE.cached,
    output_tokens: 0,
  };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${step}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: prose ? 'end_turn' : 'tool_use' },
      usage: { output_tokens: USAGE.output },
    },
    { type: 'message_stop' },
  ];
}

function codexEvents({ answer, prose, write, tool, input }, { step }) {
  const call_id = `call_${step}`;
  const patch =
    write && `*** Begin Patch\n*** Add File: ${write.path}\n+${write.content.trimEnd()}\n*** End Patch`;
  const content = [{ type: 'output_text', text: prose ?? JSON.stringify(answer) }];
  const item = (patch && { type: 'custom_tool_call', call_id, name: 'apply_patch', input: patch }) ??
    (tool && { type: 'function_call', call_id, name: tool, arguments: JSON.stringify(input) }) ?? {
      type: 'message',
      role: 'assistant',
      content,
    };
  const usage = {
    input_tokens: USAGE.input,
    input_tokens_details: { cached_tokens: USAGE.cached },
    output_tokens: USAGE.output,
    total_tokens: USAGE.input + USAGE.output,
  };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${step}`, usage } },
  ];
}
