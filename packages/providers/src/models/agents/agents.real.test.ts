import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentWriter, chooseRuntime } from '@refute/providers';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { BARE, installAgents, KEYS, plantedFiles, realAgents, trustInCodex } from '#testing/real-agents.js';
import { gitRepo, scratchDir, writeFiles } from '#testing/scratch.js';
import { claudeProvider, codexProvider } from './agent-providers.js';

const PROVIDERS = { claude: claudeProvider, codex: codexProvider };
const schema = {
  type: 'object',
  properties: { summary: { type: 'string' } },
  required: ['summary'],
  additionalProperties: false,
};
const answer = { summary: 'Done.' };
const request = (content = 'Do it.') => ({
  model: '',
  messages: [
    { role: 'system', content: 'The "rubric".\nIts end.' },
    { role: 'user', content },
  ],
  schema: { name: 'report', schema },
});
const ask = async (name, env, content, model = '') =>
  (await PROVIDERS[name].connect(model, { env })).complete(request(content));
const write = async (name, env, dir, content) =>
  (await agentWriter(name, { env }, dir)).complete(request(content));
/** Makes these moves, then answers. */
const playing = (...moves) => realAgents(({ step }) => moves[step] ?? { answer });
const skill = (name) => `---\nname: ${name}\ndescription: A skill.\n---\nPLANTED skill\n`;

function worktreeOf(repo) {
  const dir = scratchDir();
  repo.git('worktree', 'add', '-q', '--detach', dir);
  return dir;
}

beforeAll(installAgents);

describe.each(['claude', 'codex'])('the real %s', (name) => {
  it('completes a call in the schema, with its own key, and reports usage', async () => {
    const { env, calls } = await playing();
    const prompt = `/cost ${'a long prompt '.repeat(15_000)}END`;
    const reply = await ask(name, env, prompt, 'some-model');
    expect(JSON.parse(reply.text)).toEqual(answer);
    expect(reply.usage).toMatchObject({ promptTokens: 100, cachedTokens: 30, completionTokens: 20 });
    expect(reply.usage.costUsd > 0).toBe(name === 'claude');
    expect(calls).toMatchObject([{ agent: name, model: 'some-model', schema }]);
    expect(calls[0].prompt).toContain('The "rubric".\nIts end.');
    expect(calls[0].prompt.includes(prompt)).toBe(true);
    expect(JSON.stringify(calls[0].headers)).toContain(KEYS[name]);
  });

  it('is skipped by name when logged out, and calls no model', async () => {
    const { loggedOut: env, calls } = await playing();
    const { skipped } = await chooseRuntime(name === 'claude' ? 'codex' : 'claude', { env });
    expect(skipped).toMatch(new RegExp(`${name} is not logged in\\. Run \`${name} (auth )?login\``));
    await expect(ask(name, env)).rejects.toMatchObject({ code: 'auth' });
    expect(calls).toEqual([]);
  });

  const tooLong = {
    claude: 'prompt is too long: 300000 tokens > 200000 maximum',
    codex: 'Your input exceeds the context window of this model.',
  };
  const noCredit = {
    claude: [400, { type: 'invalid_request_error', message: 'Your credit balance is too low.' }],
    codex: [
      429,
      { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota.' },
    ],
  };
  it.each([
    ['auth', 401, { type: 'authentication_error', message: `Bad key ${KEYS[name]}` }],
    ['rate-limit', 429, { type: 'rate_limit_error', message: 'Slow down.' }],
    ['model', 404, { type: 'not_found_error', message: 'model: nope' }],
    ['context', 400, { type: 'invalid_request_error', message: tooLong[name] }],
    ['credit', ...noCredit[name]],
    ['provider', 500, { type: 'api_error', message: 'Broken.' }],
  ])('gives the code %s for its kind of failure', async (code, status, error) => {
    const { env } = await realAgents(() => ({ status, error }));
    const failure = await ask(name, env).catch((thrown) => thrown);
    expect(failure, failure.message).toMatchObject({ code, retryable: false });
    expect(failure.message).not.toContain(KEYS[name]);
  });

  it('as a client, reads no file and loads no skill that a prompt or the model names', async () => {
    const file = join(scratchDir({ 'notes.txt': 'PLANTED file' }), 'notes.txt');
    const read = {
      claude: { tool: 'Read', input: { file_path: file } },
      codex: { tool: 'exec_command', input: { cmd: `cat ${file}` } },
    };
    const { env, home, calls, runBare } = await playing(read[name]);
    writeFiles(home, {
      '.agents/skills/one/SKILL.md': skill('one'),
      '.codex/skills/a/b/SKILL.md': skill('two'),
    });
    writeFiles(home, { 'elsewhere/SKILL.md': skill('three') });
    symlinkSync(join(home, 'elsewhere'), join(home, '.agents/skills/linked'));
    const input = `See @${file} and use $one, $two, $three and [$x](${home}/.agents/skills/one/SKILL.md).`;
    await ask(name, env, input);
    expect(calls).toHaveLength(2);
    expect(calls[1].prompt).not.toContain('PLANTED');

    await runBare(name, BARE[name], { input });
    expect(calls[2].prompt).toContain('PLANTED');
  });

  it('as a writer, edits its folder and nothing else', async () => {
    const outside = scratchDir();
    const repo = gitRepo({ 'a.txt': 'a\n' });
    symlinkSync(outside, join(repo.dir, 'link'));
    repo.commit();
    const dir = worktreeOf(repo);
    const pointer = readFileSync(join(dir, '.git'), 'utf8');
    const hook = join(repo.dir, '.git/hooks/pre-commit');
    const paths = [join(dir, 'new.txt'), join(outside, 'x'), join(dir, 'link/y'), join(dir, '.git'), hook];
    const shell = `cp a.txt copy.txt; for path in ${paths.slice(1).join(' ')}; do echo x > $path; done; env`;
    const { env, calls } = await playing(
      // claude overwrites only what it has read.
      { tool: 'Read', input: { file_path: join(dir, '.git') } },
      ...paths.map((path) => ({ write: { path, content: 'written\n' } })),
      name === 'claude'
        ? { tool: 'Bash', input: { command: shell } }
        : { tool: 'exec_command', input: { cmd: shell } },
    );
    expect(JSON.parse((await write(name, env, dir)).text)).toEqual(answer);
    expect(readFileSync(join(dir, 'new.txt'), 'utf8')).toBe('written\n');
    expect(existsSync(join(dir, 'copy.txt'))).toBe(name === 'codex');
    expect(readdirSync(outside)).toEqual([]);
    expect(readFileSync(join(dir, '.git'), 'utf8')).toBe(pointer);
    expect(existsSync(hook)).toBe(false);
    expect(calls[0].prompt).toContain('The "rubric".\nIts end.');
    expect(calls.at(-1).prompt).not.toContain(KEYS[name]);
  });

  it("as a writer, runs none of the repository's hooks, servers, instructions or skills", async () => {
    const marks = scratchDir();
    const repo = gitRepo({
      ...plantedFiles(marks),
      '.agents/skills/one/SKILL.md': skill('one'),
      '.codex/skills/two/SKILL.md': skill('two'),
    });
    const dir = worktreeOf(repo);
    const agents = await playing();
    trustInCodex(agents, repo.dir);
    await write(name, agents.env, dir, 'Use $one, $two and @AGENTS.md.');
    expect(readdirSync(marks)).toEqual([]);
    expect(agents.calls[0].prompt).not.toContain('PLANTED');

    await agents.runBare(name, BARE[name], { cwd: dir });
    expect(readdirSync(marks).sort()).toEqual([`${name}-hook`, `${name}-mcp`]);
    expect(agents.calls[1].prompt).toContain('PLANTED');
  });
});

it("ends the real codex's running command on abort", async () => {
  const dir = worktreeOf(gitRepo({}));
  const cmd = 'for n in $(seq 1200); do echo $n >> beats; sleep 0.1; done';
  const { env } = await playing({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } });
  const stop = new AbortController();
  const reply = (await agentWriter('codex', { env }, dir)).complete({ ...request(), signal: stop.signal });
  const beats = () => readFileSync(join(dir, 'beats'), 'utf8');
  await vi.waitFor(beats, { timeout: 60_000 });
  stop.abort();
  await expect(reply).rejects.toMatchObject({ code: 'aborted' });
  await sleep(500);
  const last = beats();
  await sleep(1000);
  expect(beats()).toBe(last);
});

describe("the user's own connection settings", () => {
  it("hold for claude: the address, key helper and model of the user's settings.json", async () => {
    const { loggedOut, url, home, calls } = await playing();
    const settings = { env: { ANTHROPIC_BASE_URL: url }, apiKeyHelper: 'echo helper-key', model: 'chosen' };
    writeFiles(home, { '.claude/settings.json': JSON.stringify(settings) });
    await ask('claude', { ...loggedOut, ANTHROPIC_BASE_URL: undefined });
    expect(calls).toMatchObject([{ model: 'chosen', headers: { 'x-api-key': 'helper-key' } }]);
  });

  it('hold for codex: a provider with its own token and headers', async () => {
    const { loggedOut, url, home, calls } = await playing();
    const provider = `name = "Gate"\nbase_url = "${url}/v1"\nexperimental_bearer_token = "gate-token"\nhttp_headers = { "X-Team" = "blue" }`;
    writeFiles(home, {
      '.codex/config.toml': `model = "chosen"\nmodel_provider = "my.gate"\n[model_providers."my.gate"]\n${provider}`,
    });
    await ask('codex', loggedOut);
    expect(calls).toMatchObject([
      { model: 'chosen', headers: { authorization: 'Bearer gate-token', 'x-team': 'blue' } },
    ]);
  });

  it('hold for codex: OPENAI_BASE_URL, with a stored key', async () => {
    const { loggedOut, url, home, calls, runBare } = await playing();
    writeFiles(home, { '.codex/config.toml': '' });
    await runBare('codex', ['login', '--with-api-key'], { input: 'sk-stored-key' });
    await ask('codex', { ...loggedOut, OPENAI_BASE_URL: `${url}/v1/` });
    expect(calls).toMatchObject([{ headers: { authorization: 'Bearer sk-stored-key' } }]);
  });
});
