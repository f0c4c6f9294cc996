import type { Environment } from './provider.js';

/** A variable's value. A blank one is unset, as a secret is in a workflow run from a fork. */
export function variable(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}
