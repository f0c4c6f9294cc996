// What the live view adds to a run of 1,000 findings: npx tsx scripts/bench/live-view.ts
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { openPseudoTerminal, refuteCommand } from '../terminal/pseudo-terminal.js';

const FINDINGS = 1000;
const ROUNDS = 3;
const PIECES_A_REPLY = 8;
/** Far quicker than any real model, which would hide the cost of drawing altogether. */
const REPLY_MS = 20;

/** Every tenth finding is refuted. */
function replyTo(prompt: string): string {
  const refuted = /Finding \d*0:/.test(prompt);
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

function answer(body: string, response: ServerResponse): void {
  const content = replyTo(body);
  const usage = { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: 50 };
  if (!JSON.parse(body).stream) {
    const reply = { choices: [{ message: { content }, finish_reason: 'stop' }], usage };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    return;
  }
  const size = Math.ceil(content.length / PIECES_A_REPLY);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let at = 0; at < content.length; at += size) {
    response.write(
      `data: ${JSON.stringify({ choices: [{ delta: { content: content.slice(at, at + size) } }] })}\n\n`,
    );
  }
  response.end(
    `data: ${JSON.stringify({ choices: [{ delta: {}, finish_reason: 'stop' }], usage })}\n\ndata: [DONE]\n\n`,
  );
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** The median time from the first request to the exit, with and without `--plain`, both in a terminal of 120 by 40. */
export async function measureLiveView(): Promise<{ liveMs: number; plainMs: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'refute-bench-'));
  const findings = Array.from({ length: FINDINGS }, (_, index) => ({
    title: `Finding ${index + 1}: the handler copies its input without checking the length`,
  }));
  writeFileSync(join(folder, 'findings.json'), JSON.stringify(findings));

  const arrivals: number[] = [];
  const server = createServer(async (request, response) => {
    arrivals.push(performance.now());
    setTimeout(answer, REPLY_MS, await text(request), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    REFUTE_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    REFUTE_MODEL: 'scripted',
  };

  const time = async (flags: string[]): Promise<number> => {
    arrivals.length = 0;
    let wasLive = false;
    const command = refuteCommand(['--findings', 'findings.json', '--no-examine', ...flags]);
    const code = await openPseudoTerminal(command, {
      columns: 120,
      rows: 40,
      env,
      cwd: folder,
      onOutput(output) {
        wasLive ||= output.includes('in flight');
      },
    }).exited;
    if (code !== 1 || arrivals.length !== 5 * FINDINGS) {
      throw new Error(`The run exited with ${code} after ${arrivals.length} calls.`);
    }
    if (wasLive === flags.includes('--plain'))
      throw new Error('The run did not have the view that it should.');
    return performance.now() - (arrivals[0] ?? 0);
  };
  try {
    const live: number[] = [];
    const plain: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      plain.push(await time(['--plain']));
      live.push(await time([]));
    }
    return { liveMs: median(live), plainMs: median(plain) };
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { liveMs, plainMs } = await measureLiveView();
  console.log(
    `live ${liveMs.toFixed(0)} ms, plain ${plainMs.toFixed(0)} ms: ${(liveMs / plainMs).toFixed(2)}×`,
  );
}
