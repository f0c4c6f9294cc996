import { RefuteError, toRefuteError } from '@refute/core';
import { chooseRuntime, detectHost, type Environment, type Host, resolveModels } from '@refute/providers';

/**
 * The model that checks findings. One that the user names wins; then a runtime other than the host's;
 * then the provider whose key is set. `--host` asks for a runtime, so it never falls back to a paid key.
 */
export async function chooseVerifier(
  named: string[],
  host: Host | undefined,
  env: Environment,
): Promise<string> {
  const configured = (): string => resolveModels(named, env)[0] ?? '';
  const runtime = async (author: Host | undefined): Promise<string> => {
    const choice = await chooseRuntime(author, { env });
    if ('skipped' in choice) throw new RefuteError('auth', choice.skipped);
    return choice.model;
  };
  if (named.length > 0 || (env.REFUTE_MODEL && !host)) return configured();
  if (host) return runtime(host);

  const detected = detectHost(env);
  const byRuntime = (): Promise<string> => runtime(detected);
  const reasons: string[] = [];
  for (const choose of detected ? [byRuntime, configured] : [configured, byRuntime]) {
    try {
      return await choose();
    } catch (error) {
      reasons.push(toRefuteError(error).message);
    }
  }
  throw new RefuteError('auth', reasons.join('\n'));
}
