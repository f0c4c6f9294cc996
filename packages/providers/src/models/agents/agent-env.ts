import { isSecretName } from '../../system/secret-variables.js';
import type { Environment } from '../common/provider.js';

/** With these, the program would take itself for a part of the agent that runs refute. */
const HOST_MARKER = /^(AI_AGENT|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|CODEX_(THREAD_ID|CI))$/;

/** An environment that holds no key but the program's own. */
export function agentEnv(env: Environment, isOwn: (name: string) => boolean): Environment {
  const passes = (name: string): boolean => !HOST_MARKER.test(name) && (isOwn(name) || !isSecretName(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => passes(name)));
}

/** The keys in an environment. `alsoSecret` names variables that do not look like one. */
export function secretsOf(env: Environment, alsoSecret: readonly string[] = []): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) || alsoSecret.includes(name) ? [value] : [],
  );
}
