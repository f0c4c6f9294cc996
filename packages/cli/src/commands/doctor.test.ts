import { expect, it } from 'vitest';
import { deadEndProxy } from '#testing/dead-end-proxy.js';
import { httpServer, sendJson } from '#testing/http-server.js';
import { refute } from '#testing/run-command.js';
import { scratchDir } from '#testing/scratch.js';

const KEY = 'sk-test-0123456789abcdef';

/** With no program on the PATH, and no server but the test's own. */
async function doctor(args, env = {}, files = {}) {
  const server = await httpServer((_, response) => sendJson(response, 404, {}));
  const closed = { ...(await deadEndProxy()), PATH: scratchDir(), OLLAMA_HOST: server.url };
  return refute(['doctor', ...args], { env: { ...closed, ...env }, cwd: scratchDir(files) });
}

it('exits 2 with no model, and gives the cures, that of the sandbox too', async () => {
  const run = await doctor([]);
  expect(run.code).toBe(2);
  expect(run.stdout).toMatch(/review would use: none.*Cure: .*ANTHROPIC_API_KEY.*--prove: not ready/s);
  expect(run.stdout).toMatch(process.platform === 'linux' ? /apt-get install bubblewrap/ : /only for Linux/);
});

it('names the model that a key gives, and never the key', async () => {
  const run = await doctor(['--json'], { OPENAI_API_KEY: KEY });
  expect(run.code).toBe(0);
  expect(run.json().models.panel).toMatch(/^openai:/);
  expect(run.json().providers).toContainEqual(expect.objectContaining({ name: 'openai', ready: true }));
  expect(run.stdout + run.stderr).not.toContain(KEY);
});

it('says so when the model that it would use has no key', async () => {
  const { stdout } = await refute(['doctor'], { env: { REFUTE_MODEL: 'team-model' } });
  expect(stdout).toContain('review would use: team-model (openrouter: no key)');
});

it('shows each setting and where it came from', async () => {
  const config = { '.refute/config.yml': 'model: filed\nreview:\n  refuters: 3\n' };
  const { stdout } = await doctor([], { REFUTE_MODEL: 'openai:set', OPENAI_API_KEY: KEY }, config);
  expect(stdout).toMatch(/refuters +3 +\.refute\/config\.yml:3, for review/);
  expect(stdout).toMatch(/refuters +5 +default, for panel/);
  expect(stdout).toMatch(/model +openai:set +REFUTE_MODEL/);
});
