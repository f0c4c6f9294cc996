import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const PIECES_A_REPLY = 8;

export interface ScriptedModel {
  baseUrl: string;
  env: NodeJS.ProcessEnv;
  /** Of every request so far, with the time at which each arrived. */
  bodies: string[];
  arrivals: number[];
}

/** It objects to a finding that says "is false", and to nothing else. */
function verdictOn(prompt: string): string {
  const refuted = /Finding \d+ is false/.test(prompt);
  return JSON.stringify({
    explanation:
      'The handler checks the length of the input before it copies it, and returns early when it is too long.',
    abstain: false,
    severity: refuted ? 'major' : 'none',
    refuted,
    confidence: 0.9,
    killShot: refuted ? 'The length is checked two lines above the copy.' : '',
    citation: null,
  });
}

function answer(body: string, content: string, response: ServerResponse): void {
  const usage = { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: 50 };
  if (!body.includes('"stream":true')) {
    const reply = { choices: [{ message: { content }, finish_reason: 'stop' }], usage };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    return;
  }
  const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
  const size = Math.ceil(content.length / PIECES_A_REPLY);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let at = 0; at < content.length; at += size) {
    response.write(event({ choices: [{ delta: { content: content.slice(at, at + size) } }] }));
  }
  response.end(`${event({ choices: [{ delta: {}, finish_reason: 'stop' }], usage })}data: [DONE]\n\n`);
}

/** An OpenAI-compatible server on loopback, which answers after `replyMs`, for as long as `work` takes. */
export async function withScriptedModel<R>(
  replyMs: number,
  work: (model: ScriptedModel) => Promise<R>,
  script: (body: string) => string = verdictOn,
): Promise<R> {
  const bodies: string[] = [];
  const arrivals: number[] = [];
  const server = createServer(async (request, response) => {
    arrivals.push(performance.now());
    const body = await text(request);
    bodies.push(body);
    if (replyMs > 0) setTimeout(answer, replyMs, body, script(body), response);
    else answer(body, script(body), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  try {
    return await work({
      baseUrl,
      env: { REFUTE_BASE_URL: baseUrl, REFUTE_MODEL: 'scripted' },
      bodies,
      arrivals,
    });
  } finally {
    server.close();
  }
}
