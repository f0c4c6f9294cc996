import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, it, vi } from 'vitest';
import { fakeAgents } from '#testing/fake-agents.js';
import { sendJson } from '#testing/http-server.js';
import { modelServer } from '#testing/model-server.js';
import { holds, objects, rules } from '#testing/replies.js';
import { refute, repoPath } from '#testing/run-command.js';
import { cleanEnv } from '#testing/scratch.js';

const KEY = 'sk-test-0123456789abcdef';
const findings = (amount) =>
  Array.from({ length: amount }, (_, index) => `Finding number ${index}.`).join('\n');
const numberIn = (prompt) => Number(/Finding number (\d+)/.exec(prompt)[1]);

it('lists the ways to get a model, --local first, when there is none', async () => {
  expect(await refute(['A claim.'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/:\n +--local/),
  });
});

it('names a dead server', async () => {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const address = `127.0.0.1:${listener.address().port}`;
  await once(listener.close(), 'close');
  const run = await refute(['A claim.'], { env: { REFUTE_BASE_URL: `http://${address}/v1` } });
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(address) });
  expect(run.stdout).toMatch(/^INCONCLUSIVE/);
});

it.each([
  ['a bad key', 401, 'auth'],
  ['spent credit', 402, 'credit'],
])('stops at once on %s, keeps what finished, and prints no key', async (_, status, code) => {
  const { env, calls } = await modelServer(({ prompt }, response) =>
    numberIn(prompt) === 0 ? holds() : sendJson(response, status, { error: { message: `No, ${KEY}` } }),
  );
  const run = await refute(['--findings', '-', '--json', '--concurrency', '1'], {
    env: { ...env, REFUTE_API_KEY: KEY },
    input: findings(50),
  });
  expect(run.code).toBe(2);
  expect(calls).toHaveLength(6);
  expect(run.json().stopped.code).toBe(code);
  expect(run.json().results.map(({ outcome }) => outcome)).toEqual([
    'survived',
    ...Array(49).fill('inconclusive'),
  ]);
  expect(run.stdout + run.stderr).not.toContain(KEY);
});

it('prints what finished on Ctrl-C, and exits 130 even with --no-fail', async () => {
  const { env, calls } = await modelServer(({ prompt }) => (numberIn(prompt) === 0 ? holds() : undefined));
  const running = refute(['--findings', '-', '--json', '--no-fail', '--concurrency', '1'], {
    env,
    input: findings(3),
  });
  await vi.waitUntil(() => calls.length === 6, { timeout: 50_000 });
  running.child.kill('SIGINT');
  const run = await running;
  expect(run.code).toBe(130);
  expect(run.json().results.map(({ outcome }) => outcome)).toEqual([
    'survived',
    'inconclusive',
    'inconclusive',
  ]);
});

it.each(['SIGINT', 'SIGTERM'])('prints a report on %s while an agent program runs', async (signal) => {
  const { env, runs } = fakeAgents({ claude: { code: 'setTimeout(() => {}, 120000);' } });
  const running = refute(['A claim.', '-m', 'claude', '-n', '1'], { env });
  await vi.waitUntil(() => runs().length === 2, { timeout: 50_000 });
  running.child.kill(signal);
  expect(await running).toMatchObject({ code: 130, stdout: expect.stringMatching(/^INCONCLUSIVE/) });
});

it('keeps its exit code when nobody reads its output', async () => {
  const { env } = await modelServer(() => holds());
  const running = refute(['A claim.', '-n', '9'], { env });
  running.catch(() => {});
  running.child.stdout.destroy();
  running.child.stderr.destroy();
  expect(await once(running.child, 'exit')).toEqual([0, null]);
});

it('exits 2 with the cause when the report cannot be written', () => {
  const program = repoPath('dist/refute.js');
  const { status, stderr } = spawnSync(process.execPath, [program, 'A claim.', '--dry-run'], {
    env: cleanEnv(),
    stdio: ['ignore', openSync(program, 'r'), 'pipe'],
    encoding: 'utf8',
  });
  expect(stderr).toMatch(/^refute: Cannot write to standard output.*\n$/);
  expect(status).toBe(2);
});

it.each(['--batch-out', '--cache', '--model', '--repo', '--output', '--ignore'])(
  'refuses an empty %s, which is how an unset variable looks',
  async (flag) => {
    const { env, calls } = await modelServer(() => holds());
    const run = await refute(['A claim.', flag, ''], { env });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(`${flag} is empty`) });
    expect(calls).toEqual([]);
  },
);

it('takes a claim that is too long to be the name of a file', async () => {
  expect((await refute([`a.${'b'.repeat(300)}`, '--dry-run'])).code).toBe(0);
});

const FAULTS = [
  (response) => sendJson(response, 429, { error: { message: 'Slow down' } }, { 'retry-after': '0' }),
  (response) => sendJson(response, 503, { error: { message: 'Overloaded' } }),
  (response) => response.destroy(),
  () => {},
  (response) =>
    response.writeHead(200, { 'content-length': 99 }).write('{"choices":[', () => response.destroy()),
  (response) => sendJson(response, 200, { error: { code: 502, message: 'Upstream failed' } }),
  (response) => response.end('<html>garbage'),
];

it('reports each of 1,000 findings once when 30% of calls fail, differing only where reduced', async () => {
  const answer = ({ prompt, lens, ids }) => {
    const number = numberIn(prompt);
    if (!lens) return rules(ids, number % 2 ? 'upheld' : 'overruled');
    return (number + lens.length) % 5 < number % 4 ? objects() : holds();
  };
  let state = 20261225;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const judge = async (script) => {
    const { env } = await modelServer(script);
    const args = ['--findings', '-', '--json', '--concurrency', '128', '--timeout', '3'];
    return (await refute(args, { env, input: findings(1000) })).json().results;
  };
  const calm = await judge(answer);
  const stormy = await judge((call, response) =>
    random() < 0.3 ? void FAULTS[Math.floor(random() * FAULTS.length)](response) : answer(call),
  );
  expect(new Set(calm.map(({ outcome }) => outcome))).toEqual(new Set(['survived', 'refuted']));
  expect(stormy.map(({ target }) => target.title)).toEqual(findings(1000).split('\n'));
  expect(stormy.filter(({ outcome, reduced }, index) => !reduced && outcome !== calm[index].outcome)).toEqual(
    [],
  );
  expect(stormy.filter(({ reduced }) => reduced).length).toBeLessThan(200);
}, 300_000);
