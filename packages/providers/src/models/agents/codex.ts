import type { LLMReply } from '@refute/core';
import * as z from 'zod';
import type { ProcessResult } from '../../system/process/run-process.js';
import type { Environment, Readiness } from '../common/provider.js';
import { AGENT_HELP, type Agent } from './agent.js';
import { agentEnv, secretsOf } from './agent-env.js';
import { agentFailure, whatItSaid } from './agent-failure.js';
import { codexCommand } from './codex-command.js';
import { type CodexConfig, readCodexConfig } from './codex-config.js';
import { readJson } from './read-json.js';

const tokens = z.number().catch(0);
const Event = z.object({
  type: z.string(),
  message: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: tokens, cached_input_tokens: tokens, output_tokens: tokens }).optional(),
});

export async function codexAgent(ambient: Environment): Promise<Agent> {
  const config = await readCodexConfig(ambient);
  const isOwn = (name: string): boolean =>
    name.startsWith('CODEX_') ||
    config.variables.includes(name) ||
    (config.ownLogin?.provider === 'amazon-bedrock' && name.startsWith('AWS_'));
  const env = { ...agentEnv(ambient, isOwn), ...config.env };
  const agent: Agent = {
    name: 'codex',
    env,
    secrets: secretsOf(env, config.variables),
    statusArgs: ['login', 'status'],
    readStatus: (result) => readStatus(agent, config, result),
    prepare: (call) => codexCommand(call, config, env),
    readReply: (result) => readReply(agent, result),
  };
  return agent;
}

/** `codex login status` knows of a stored login alone, so keys in the environment are looked at here. */
function readStatus(agent: Agent, { ownLogin, fromBaseUrl }: CodexConfig, result: ProcessResult): Readiness {
  const said = `${result.stdout}${result.stderr}`;
  const loggedOut = /not logged in/i.test(said);
  if (result.code !== 0 && !loggedOut) {
    const detail = `\`codex login status\` failed (${whatItSaid(agent, '', result)}).`;
    return { ready: false, detail, cure: `Update or reinstall codex. ${AGENT_HELP.codex.logIn}` };
  }
  if (ownLogin) {
    const { provider, keyVariable } = ownLogin;
    if (!keyVariable || agent.env[keyVariable]) {
      return { ready: true, detail: `codex uses the provider "${provider}" of its config.toml.` };
    }
    const detail = `codex is not logged in to the provider "${provider}" of its config.toml.`;
    return { ready: false, detail, cure: `Set ${keyVariable}.` };
  }
  const where = fromBaseUrl ? ', at OPENAI_BASE_URL' : '';
  if (agent.env.CODEX_API_KEY) return { ready: true, detail: `codex uses CODEX_API_KEY${where}.` };
  if (loggedOut) return { ready: false, detail: 'codex is not logged in.', cure: AGENT_HELP.codex.logIn };
  // Honouring the variable would hand a ChatGPT login to that server; passing over it would send the code to OpenAI.
  if (fromBaseUrl && /chatgpt/i.test(said)) {
    const detail = 'codex is logged in with ChatGPT, but OPENAI_BASE_URL names another server.';
    return { ready: false, detail, cure: 'Unset OPENAI_BASE_URL, or set CODEX_API_KEY for that server.' };
  }
  return { ready: true, detail: `codex is logged in${where}.` };
}

function readReply(agent: Agent, result: ProcessResult): LLMReply {
  const lines = result.stdout.toString().split('\n');
  const events = lines.flatMap((line) => readJson(Event, line) ?? []);
  const last = (type: string): z.infer<typeof Event> | undefined =>
    events.findLast((event) => event.type === type);
  // `error` events occur in good runs too.
  if (result.code !== 0 || last('turn.failed')) {
    throw agentFailure(agent, last('turn.failed')?.error?.message ?? last('error')?.message ?? '', result);
  }
  const answer = events.findLast(
    ({ type, item }) => type === 'item.completed' && item?.type === 'agent_message',
  );
  const usage = last('turn.completed')?.usage;
  return {
    text: answer?.item?.text ?? '',
    usage: usage && {
      promptTokens: usage.input_tokens,
      cachedTokens: usage.cached_input_tokens,
      completionTokens: usage.output_tokens,
    },
  };
}
