import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { httpServer } from '#testing/http-server.js';
import { fitsSchema, localEnv, smallestModel } from '#testing/real-model.js';
import { refute } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const CLAIM = 'Every prime number is odd.';
const EXIT_CODES = { survived: 0, refuted: 1, inconclusive: 2 };

it('--local goes from an empty cache to a report that is alone on standard output', async () => {
  // The smallest model stands in for the default one.
  const weights = readFileSync(await smallestModel());
  const hub = await httpServer((_, response) =>
    response.writeHead(200, { 'content-length': weights.length }).end(weights),
  );
  const env = { ...localEnv(), REFUTE_CACHE_DIR: scratchDir(), HF_ENDPOINT: hub.url, no_proxy: '127.0.0.1' };
  const { code, json, stderr } = await refute(['--local', '--json', '-n', '2', '--no-examine', CLAIM], {
    env,
  });

  const { outcome, results, usage } = json();
  expect(code).toBe(EXIT_CODES[outcome]);
  expect(results[0].votes).toHaveLength(2);
  for (const vote of results[0].votes) {
    expect(vote.model).toMatch(/^local:.*Qwen3-4B/);
    expect(vote).toSatisfy(fitsSchema);
  }
  expect(usage.cachedTokens).toBeGreaterThan(usage.promptTokens / 3);
  expect(stderr.match(/weak judge/g)).toHaveLength(1);
});

it('runs a GGUF file whatever CI holds, and stops on Ctrl-C with what it has', async () => {
  const running = refute(['-m', `local:${await smallestModel()}`, '--json', CLAIM], {
    env: { ...localEnv(), CI: 'woodpecker' },
  });
  // The notice comes when the model is loaded.
  running.child.stderr.on('data', (chunk) => {
    if (String(chunk).includes('weak judge')) setTimeout(() => running.child.kill('SIGINT'), 500);
  });
  const { code, json } = await running;
  expect(code).toBe(130);
  expect(json().outcome).toBe('inconclusive');
});
