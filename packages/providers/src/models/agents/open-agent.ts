import { RefuteError } from '@refute/core';
import { runProcess } from '../../system/process/run-process.js';
import { withScratchDir } from '../../system/process/with-scratch-dir.js';
import type { Environment, ProviderSettings, Readiness } from '../common/provider.js';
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
  // In an empty folder, since a repository's settings can fake a login.
  return withScratchDir(async (cwd) => {
    let agent: Agent | undefined;
    try {
      agent = await AGENTS[name](env);
      const options = { cwd, env: agent.env, signal, timeoutMs: STATUS_TIMEOUT_MS };
      const readiness = agent.readStatus(await runProcess(name, agent.statusArgs, options));
      return { agent: readiness.ready ? agent : undefined, readiness };
    } catch (error) {
      if (!(error instanceof RefuteError) || error.code === 'aborted') throw error;
      const cure = agent ? cureFor(name, error) : `Mend that file: it may say where ${name} connects.`;
      return { readiness: { ready: false, detail: error.message, cure } };
    }
  });
}

function cureFor(name: AgentName, { code }: RefuteError): string {
  return code === 'input' ? AGENT_HELP[name].install : `Run ${name} by itself to see what holds it up.`;
}
