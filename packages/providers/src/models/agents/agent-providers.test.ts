import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentWriter, chooseRuntime, detectHost } from '@refute/providers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fakeAgents, hangingFamily, isRunning } from '#testing/fake-agents.js';
import { scratchDir, writeFiles } from '#testing/scratch.js';
import { claudeProvider, codexProvider } from './agent-providers.js';

const PROVIDERS = { claude: claudeProvider, codex: codexProvider };
const request = (...turns) => ({
  model: '',
  messages: ['The rubric.', ...turns].map((content, index) => ({
    role: index === 0 ? 'system' : ['assistant', 'user'][index % 2],
    content,
  })),
  schema: { name: 'verdict', schema: { type: 'object' } },
});
const ask = async (name, settings, turns = ['Judge.']) =>
  (await PROVIDERS[name].connect('', settings)).complete(request(...turns));

describe.each(['claude', 'codex'])('%s', (name) => {
  it('gets a 200 kB conversation on standard input, in an empty folder that is then removed', async () => {
    const { env, runs } = fakeAgents({ [name]: {} });
    const long = 'x'.repeat(200_000);
    expect(await ask(name, { env }, [long, 'A first reply.', 'Try again.'])).toEqual({ text: '{}' });
    const { input, args, cwd, files } = runs().at(-1);
    expect(input.startsWith(long)).toBe(true);
    expect(input.slice(long.length)).toMatch(/You replied:\nA first reply\.\n.*went on:\nTry again\./s);
    expect(args.join(' ').length).toBeLessThan(2000);
    expect(files).toEqual([]);
    expect(existsSync(cwd)).toBe(false);
  });

  it("sees no other provider's key", async () => {
    const { env, runs } = fakeAgents({ [name]: {} });
    const names =
      'ANTHROPIC_API_KEY CODEX_API_KEY OPENAI_API_KEY OPENROUTER_API_KEY REFUTE_API_KEY GEMINI_API_KEY GITHUB_TOKEN INPUT_API-KEY AWS_SECRET_ACCESS_KEY CLAUDECODE HTTPS_PROXY'.split(
        ' ',
      );
    await ask(name, { env: { ...env, ...Object.fromEntries(names.map((key) => [key, 'set'])) } });
    const own = { claude: 'ANTHROPIC_API_KEY', codex: 'CODEX_API_KEY' }[name];
    expect(runs().map((run) => names.filter((key) => run.env[key]))).toEqual([
      [own, 'HTTPS_PROXY'],
      [own, 'HTTPS_PROXY'],
    ]);
  });

  it.each([
    ['bare prose and exit 0', `console.log('Looks good to me.')`, 'reply', 'without an answer'],
    ['an empty answer', `answer('')`, 'reply', 'without an answer'],
    ['an answer and exit 1', `answer('{}'); process.exitCode = 1`, 'provider', `${name} failed`],
    [
      'an unknown flag',
      `console.error("unknown option '--x'"); process.exitCode = 1`,
      'provider',
      `Update ${name}`,
    ],
    ['a crash', `process.kill(process.pid, 'SIGKILL')`, 'provider', 'killed'],
  ])('fails on %s', async (_what, program, code, words) => {
    const { env } = fakeAgents({ [name]: { code: program } });
    await expect(ask(name, { env })).rejects.toMatchObject({
      code,
      retryable: false,
      message: expect.stringContaining(words),
    });
  });

  it('is ended with its children when it hangs', async () => {
    const family = hangingFamily();
    const { env } = fakeAgents({ [name]: { code: family.code } });
    const client = await PROVIDERS[name].connect('', { env, timeoutMs: 3_600_000 });
    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => timers.mockRestore());
    const reply = client.complete(request('Judge.'));
    const pids = await vi.waitFor(family.pids, { timeout: 30_000 });
    // The time runs out only now, so a slow machine cannot end the program before it has children.
    timers.mock.calls.find(([, delay]) => delay === 3_600_000)[0]();
    await expect(reply).rejects.toMatchObject({ code: 'timeout', retryable: true });
    await vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 30_000 });
  });

  it('is not ready when logged out, and is asked only for its status', async () => {
    const { env, runs } = fakeAgents({ [name]: { loggedIn: false } });
    await expect(ask(name, { env })).rejects.toMatchObject({
      code: 'auth',
      message: expect.stringContaining('not logged in'),
    });
    expect(runs().map(({ args }) => args.at(-1))).toEqual(['status']);
  });

  it('is not ready when its settings cannot be read, and does not quote them', async () => {
    const { env } = fakeAgents({ [name]: {} });
    writeFiles(env.HOME, { '.claude/settings.json': '{"hunter2', '.codex/config.toml': 'a = "hunter2' });
    const { ready, detail } = await PROVIDERS[name].check({ env });
    expect(ready).toBe(false);
    expect(detail).toContain(join(env.HOME, `.${name}`));
    expect(detail).not.toContain('hunter2');
  });
});

it('runs at most five calls of a program at once', async () => {
  const gate = scratchDir();
  const code = `const wait = setInterval(() => fs.existsSync('${gate}/open') && (clearInterval(wait), answer(String(input))), 50)`;
  const { env, runs } = fakeAgents({ claude: { code } });
  const client = await claudeProvider.connect('', { env });
  const stop = new AbortController();
  const replies = [1, 2, 3, 4, 5].map((n) => client.complete(request(String(n))));
  const sixth = client.complete({ ...request('6'), signal: stop.signal }).catch((error) => error.code);
  await vi.waitFor(() => expect(runs()).toHaveLength(1 + 5), { timeout: 30_000 });
  stop.abort();
  writeFiles(gate, { open: '' });
  expect((await Promise.all(replies)).map(({ text }) => text)).toEqual(['1', '2', '3', '4', '5']);
  expect(await sixth).toBe('aborted');
  expect(runs()).toHaveLength(1 + 5);
});

describe("codex's own provider", () => {
  const withProvider = (lines) => {
    const fake = fakeAgents({ codex: { loggedIn: false } });
    const toml = `\ufeffmodel_provider = "gate"\r\n[model_providers.gate]\r\nbase_url = "http://127.0.0.1:9"\r\n${lines}`;
    writeFiles(fake.env.HOME, { '.codex/config.toml': toml });
    return fake;
  };

  it('needs, and then gets, the key that it names', async () => {
    const { env, runs } = withProvider('env_key = "OPENROUTER_API_KEY"');
    expect(await codexProvider.check({ env })).toMatchObject({
      ready: false,
      cure: 'Set OPENROUTER_API_KEY.',
    });
    await ask('codex', { env: { ...env, OPENROUTER_API_KEY: 'its-key' } });
    expect(runs().at(-1).env.OPENROUTER_API_KEY).toBe('its-key');
    expect(runs().at(-1).args.join(' ')).toContain('"base_url"="http://127.0.0.1:9"');
  });

  it('has its token and headers kept off the command line', async () => {
    const { env, runs } = withProvider(
      'experimental_bearer_token = "hunter2"\nhttp_headers = { a = "hunter2" }',
    );
    await ask('codex', { env });
    expect(runs().at(-1).args.join(' ')).not.toContain('hunter2');
  });

  it('does not send a ChatGPT login to OPENAI_BASE_URL', async () => {
    const { env } = fakeAgents({ codex: {} });
    const readiness = await codexProvider.check({
      env: { ...env, OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' },
    });
    expect(readiness).toMatchObject({ ready: false, cure: expect.stringContaining('Unset OPENAI_BASE_URL') });
  });
});

describe('agentWriter', () => {
  it('runs the named model in the given folder', async () => {
    const { env, runs } = fakeAgents({ codex: {} });
    const dir = scratchDir();
    await (await agentWriter('codex:gpt-oss:20b', { env }, dir)).complete(request('Edit.'));
    expect(runs().at(-1)).toMatchObject({
      cwd: dir,
      args: expect.arrayContaining(['gpt-oss:20b', 'workspace-write']),
    });
  });

  it.each(['openai:gpt-x', 'claude-sonnet', 'anthropic/claude:free'])(
    'is undefined for %s',
    async (model) => {
      expect(await agentWriter(model, { env: {} }, scratchDir())).toBeUndefined();
    },
  );

  it('refuses a model name that would be a flag', async () => {
    await expect(agentWriter('claude:--bare', { env: {} }, scratchDir())).rejects.toThrow('not a model name');
  });
});

describe('choosing a runtime', () => {
  it.each([
    [{ CLAUDECODE: '1' }, 'claude'],
    [{ CODEX_THREAD_ID: 'a' }, 'codex'],
    [{ COPILOT_CLI: '1' }, 'copilot'],
    [{ AI_AGENT: 'github-copilot-cli' }, 'copilot'],
    [{ ANTIGRAVITY_AGENT: '1' }, 'antigravity'],
    [{ CODEX_HOME: '/x', CODEX_API_KEY: 'k', CLAUDECODE: '' }, undefined],
  ])('takes %o for the host %s', (env, host) => expect(detectHost(env)).toBe(host));

  it.each([
    ['claude', true, 'codex'],
    ['codex', true, 'claude'],
    ['copilot', true, 'claude'],
    ['antigravity', false, 'codex'],
    [undefined, true, 'claude'],
  ])('under %s, with claude logged in: %s, takes %s', async (host, loggedIn, model) => {
    const { env } = fakeAgents({ claude: { loggedIn }, codex: {} });
    expect(await chooseRuntime(host, { env })).toEqual({ model });
  });

  it('never falls back to the host', async () => {
    const { env } = fakeAgents({ claude: {} });
    expect((await chooseRuntime('claude', { env })).skipped).toContain('codex is not installed');
  });

  it('names each runtime that it tried, with the reason and the cure', async () => {
    const { env } = fakeAgents({ codex: { loggedIn: false } });
    expect((await chooseRuntime('copilot', { env })).skipped).toMatch(
      /claude is not installed.*Install Claude Code.*codex is not logged in.*`codex login`/,
    );
  });
});
