import type { Environment, ProviderSettings } from '../common/provider.js';
import { claudeProvider, codexProvider } from './agent-providers.js';

/** The agents that may have written the findings. */
const HOSTS = ['claude', 'codex', 'copilot', 'antigravity'] as const;
export type Host = (typeof HOSTS)[number];

/** What each sets for the commands that it runs. */
const MARKERS: Record<Host, string[]> = {
  claude: ['CLAUDECODE'],
  codex: ['CODEX_THREAD_ID', 'CODEX_CI', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  copilot: ['COPILOT_CLI'],
  antigravity: ['ANTIGRAVITY_AGENT'],
};

/** The agent that this process runs under, if any. */
export function detectHost(env: Environment): Host | undefined {
  const marked = HOSTS.find((host) => MARKERS[host].some((name) => env[name] && env[name] !== '0'));
  return marked ?? HOSTS.find((host) => env.AI_AGENT?.toLowerCase().includes(host));
}

/** An agent that is ready and is not the host: Codex for Claude, and Claude before Codex for the others. */
export async function chooseRuntime(
  host: Host | undefined,
  settings: ProviderSettings,
): Promise<{ model: string } | { skipped: string }> {
  const reasons: string[] = [];
  for (const provider of [claudeProvider, codexProvider].filter(({ prefix }) => prefix !== host)) {
    const { ready, detail, cure } = await provider.check(settings);
    if (ready) return { model: provider.prefix };
    reasons.push(`${detail} ${cure}`);
  }
  return { skipped: `No runtime ${host ? `other than ${host} ` : ''}is ready. ${reasons.join(' ')}` };
}
