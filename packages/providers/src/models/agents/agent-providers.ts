import type { LLMClient } from '@refute/core';
import type { Provider, ProviderSettings } from '../common/provider.js';
import { withWording } from '../wrappers/wording.js';
import type { AgentName } from './agent.js';

function agentProvider(name: AgentName, addressVariable: string): Provider {
  return {
    prefix: name,
    standsAlone: true,
    runsProgram: true,
    defaultModel: () => '',
    address: (env) => env[addressVariable] ?? '',
    async check(settings) {
      const { openAgent } = await import('./open-agent.js');
      return (await openAgent(name, settings)).readiness;
    },
    async connect(model, settings) {
      const { agentClient } = await import('./agent-client.js');
      return agentClient(name, model, settings);
    },
  };
}

export const claudeProvider: Provider = agentProvider('claude', 'ANTHROPIC_BASE_URL');
export const codexProvider: Provider = agentProvider('codex', 'OPENAI_BASE_URL');

/**
 * For `claude` or `codex`, with or without `:MODEL`: a client whose every call lets that program edit the
 * files in `worktreeDir`, and returns its final answer. Undefined for any other model.
 */
export async function agentWriter(
  model: string,
  settings: ProviderSettings,
  worktreeDir: string,
): Promise<LLMClient | undefined> {
  const [name, ...rest] = model.split(':');
  if (name !== 'claude' && name !== 'codex') return undefined;
  const { agentClient } = await import('./agent-client.js');
  const writer = await agentClient(name, rest.join(':'), settings, worktreeDir);
  return withWording(writer, settings.nameSetting);
}
