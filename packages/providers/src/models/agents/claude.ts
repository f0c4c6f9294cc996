import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LLMReply } from '@refute/core';
import * as z from 'zod';
import { homeFolder } from '../../system/files/user-folders.js';
import type { ProcessResult } from '../../system/process/run-process.js';
import type { Environment, Readiness } from '../common/provider.js';
import { AGENT_HELP, type Agent, type AgentCall } from './agent.js';
import { agentEnv, secretsOf } from './agent-env.js';
import { agentFailure, whatItSaid } from './agent-failure.js';
import { readJson } from './read-json.js';
import { readUserConfig } from './read-user-config.js';

/** `--restricted` drops the user's settings with the repository's. These say where and how to connect. */
const UserSettings = z.object({
  env: z.record(z.string(), z.coerce.string()).optional(),
  model: z.string().optional(),
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
});
const Status = z.object({ loggedIn: z.boolean(), authMethod: z.string().optional() });
const tokens = z.number().catch(0);
const Output = z.object({
  is_error: z.boolean().optional(),
  api_error_status: z.number().nullish(),
  errors: z.array(z.string()).catch([]),
  result: z.string().catch(''),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().optional(),
  usage: z
    .object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    })
    .optional(),
});

const ISOLATION = ['--safe-mode', '--restricted', '--strict-mcp-config', '--disable-slash-commands'];
const ROLE_FLAGS = {
  client: ['--tools', ''],
  // No Bash: nothing would confine it to the folder.
  writer: ['--tools', 'Read,Grep,Glob,Edit,Write', '--permission-mode', 'acceptEdits'],
};

export async function claudeAgent(ambient: Environment): Promise<Agent> {
  const path = join(ambient.CLAUDE_CONFIG_DIR || join(homeFolder(ambient), '.claude'), 'settings.json');
  const parse = (text: string): z.infer<typeof UserSettings> =>
    UserSettings.parse(JSON.parse(text.trim() || '{}'));
  const { env: configured, ...settings } = await readUserConfig(path, parse);
  const env = claudeEnv({ ...ambient, ...configured });
  const agent: Agent = {
    name: 'claude',
    env,
    secrets: secretsOf(env),
    statusArgs: ['auth', 'status'],
    readStatus: (result) => readStatus(agent, result),
    prepare: (call) => prepare(call, settings),
    readReply: (result) => readReply(agent, result),
  };
  return agent;
}

function claudeEnv(env: Environment): Environment {
  const usesCloud = Object.keys(env).some((name) => /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)$/.test(name));
  const isOwn = (name: string): boolean =>
    /^(ANTHROPIC|CLAUDE)_/.test(name) ||
    (usesCloud && /^(AWS_|GOOGLE_APPLICATION_|AZURE_CLIENT_)/.test(name));
  return {
    // By default it retries a rejected key for three minutes.
    CLAUDE_CODE_MAX_RETRIES: '2',
    ...agentEnv(env, isOwn),
    // Otherwise `@path` in a prompt sends that file, even with no tools.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
}

function readStatus(agent: Agent, result: ProcessResult): Readiness {
  const status = readJson(Status, result.stdout.toString());
  if (result.code === 0 && status?.loggedIn) {
    return {
      ready: true,
      detail: `claude is logged in${status.authMethod ? ` (${status.authMethod})` : ''}.`,
    };
  }
  if (status) return { ready: false, detail: 'claude is not logged in.', cure: AGENT_HELP.claude.logIn };
  const detail = `\`claude auth status\` gave no status (${whatItSaid(agent, '', result)}).`;
  return { ready: false, detail, cure: `Update or reinstall claude. ${AGENT_HELP.claude.logIn}` };
}

async function prepare(call: AgentCall, settings: object): Promise<string[]> {
  const systemFile = join(call.filesDir, 'system.md');
  const settingsFile = join(call.filesDir, 'settings.json');
  await writeFile(systemFile, call.system);
  await writeFile(settingsFile, JSON.stringify(settings));
  return [
    ...['-p', '--output-format', 'json', '--no-session-persistence', ...ISOLATION],
    ...['--settings', settingsFile, '--json-schema', JSON.stringify(call.schema)],
    // A writer keeps the program's own instructions, which teach it its tools.
    ...[call.role === 'writer' ? '--append-system-prompt-file' : '--system-prompt-file', systemFile],
    ...(call.model ? ['--model', call.model] : []),
    ...ROLE_FLAGS[call.role],
  ];
}

function readReply(agent: Agent, result: ProcessResult): LLMReply {
  const output = readJson(Output, result.stdout.toString());
  // `subtype` says "success" even when the API failed.
  if (result.code !== 0 || output?.is_error) {
    const status = output?.api_error_status ? `(status ${output.api_error_status})` : '';
    throw agentFailure(agent, [output?.result, ...(output?.errors ?? []), status].join(' ').trim(), result);
  }
  if (!output) return { text: '' };
  const { structured_output: answer, usage, total_cost_usd: costUsd } = output;
  return {
    text: answer === undefined || answer === null ? output.result : JSON.stringify(answer),
    usage: usage && {
      promptTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      cachedTokens: usage.cache_read_input_tokens,
      completionTokens: usage.output_tokens,
      costUsd,
    },
  };
}
