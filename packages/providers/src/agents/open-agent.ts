import { RefuteError } from '@refute/core';
import type { Environment, ProviderSettings, Readiness } from '../models/provider.js';
import { runProcess } from '../process/run-process.js';
import { withScratchDir } from '../process/with-scratch-dir.js';
import { AGENT_HELP, type Agent, type AgentName } from './agent.js';
import { claudeAgent } from './claude.js';
import { codexAgent } from './codex.js';

const AGENTS: Record<AgentName, (env: Environment) => Promise<Agent>> = {
  claude: claudeAgent,
  codex: codexAgent,
};
const STATUS_TIMEOUT_MS = 30_000;

/** Asks a program whether it is logged in. `agent` is there only when it is ready. */
export async function openAgent(
  name: AgentName,
  { env, signal }: ProviderSettings,
): Promise<{ agent?: Agent; readiness: Readiness }> {
  let cure = 'Mend that file.';
  try {
    const agent = await AGENTS[name](env);
    cure = AGENT_HELP[name].install;
    // In an empty folder, since a repository's settings can fake a login.
    const result = await withScratchDir((cwd) =>
      runProcess(name, agent.statusArgs, { cwd, env: agent.env, signal, timeoutMs: STATUS_TIMEOUT_MS }),
    );
    const readiness = agent.readStatus(result);
    return { agent: readiness.ready ? agent : undefined, readiness };
  } catch (error) {
    if (!(error instanceof RefuteError) || error.code === 'aborted') throw error;
    if (error.code === 'timeout') cure = `Run ${name} by itself to see what it waits for.`;
    return { readiness: { ready: false, detail: error.message, cure } };
  }
}
