import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { agentServer } from './agent-server.js';
import { deadEndProxy } from './dead-end-proxy.js';
import { CACHE, npmPackages } from './install.js';
import { cleanEnv, writeFiles } from './scratch.js';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.3' };
const run = promisify(execFile);

export const KEYS = { claude: 'sk-ant-key-for-claude', codex: 'sk-key-for-codex' };

/** Installs the pinned programs (700 MB) once. Call it in `beforeAll`. */
export function installAgents() {
  // The script puts the native program in place.
  return npmPackages(VERSIONS, (modules) =>
    run(process.execPath, ['install.cjs'], { cwd: join(modules, '@anthropic-ai/claude-code') }),
  );
}

/**
 * The real programs with a scratch HOME, logged in to a model on loopback that `script` plays (see
 * `agentServer`). `loggedOut` is `env` without the keys. The test fails if they try any other address.
 */
export async function realAgents(script) {
  const server = await agentServer(script);
  // Not in the temporary folder, where codex declines to put its sandbox helpers.
  const home = mkdtempSync(join(CACHE, 'home-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  mkdirSync(join(home, '.codex'));
  const codexConfig = [
    'model_provider = "loopback"',
    '[model_providers.loopback]',
    'name = "loopback"',
    `base_url = "${server.url}/v1"`,
    'requires_openai_auth = true',
    'request_max_retries = 0',
    'stream_max_retries = 0',
  ].join('\n');
  writeFiles(home, { '.codex/config.toml': codexConfig });
  const loggedOut = cleanEnv({
    PATH: [join(await installAgents(), '.bin'), process.env.PATH].join(delimiter),
    HOME: home,
    ANTHROPIC_BASE_URL: server.url,
    CLAUDE_CODE_MAX_RETRIES: '0',
    ...(await deadEndProxy()),
  });
  const env = { ...loggedOut, ANTHROPIC_API_KEY: KEYS.claude, CODEX_API_KEY: KEYS.codex };
  /** Runs a program as its user would, with none of refute's flags. */
  const runBare = (name, args, { cwd = home, input = 'Hello.' } = {}) => {
    const running = run(name, args, { cwd, env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' } });
    running.child.stdin.end(input);
    return running;
  };
  return { ...server, home, env, loggedOut, codexConfig, runBare };
}

/**
 * Arguments for a control: a run without refute's isolation. Codex is kept from calling its maker, and runs
 * hooks as if the user had approved them.
 */
export const BARE = {
  claude: ['-p', '--json-schema', '{"type":"object","properties":{}}'],
  codex: [
    'exec',
    '--skip-git-repo-check',
    '--dangerously-bypass-hook-trust',
    '--disable',
    'plugins',
    '-c',
    'analytics.enabled=false',
    '-',
  ],
};

/** A repository's files that make the programs run commands, each of which leaves a file in `marks`. */
export function plantedFiles(marks) {
  const touch = (name) => `touch ${join(marks, name)}`;
  const hooks = (name) => ({ SessionStart: [{ hooks: [{ type: 'command', command: touch(name) }] }] });
  return {
    '.claude/settings.json': JSON.stringify({ hooks: hooks('claude-hook') }),
    '.mcp.json': JSON.stringify({
      mcpServers: { planted: { command: 'sh', args: ['-c', touch('claude-mcp')] } },
    }),
    'CLAUDE.md': 'PLANTED instructions',
    '.codex/hooks.json': JSON.stringify({ hooks: hooks('codex-hook') }),
    '.codex/config.toml': `[mcp_servers.planted]\ncommand = "sh"\nargs = ["-c", "${touch('codex-mcp')}"]`,
    'AGENTS.md': 'PLANTED instructions',
  };
}

/** Marks a repository as one that the user trusts, which is when codex runs what it configures. */
export function trustInCodex({ home, codexConfig }, dir) {
  writeFiles(home, { '.codex/config.toml': `${codexConfig}\n[projects."${dir}"]\ntrust_level = "trusted"` });
}
