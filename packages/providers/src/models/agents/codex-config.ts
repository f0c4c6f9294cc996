import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { homeFolder } from '../../system/files/user-folders.js';
import type { Environment } from '../common/provider.js';
import { readUserConfig } from './read-user-config.js';

const text = z.string().optional();
const headers = z.record(z.string(), z.string()).optional();
const ModelProvider = z.looseObject({
  env_key: text,
  requires_openai_auth: z.boolean().optional(),
  experimental_bearer_token: text,
  http_headers: headers,
  env_http_headers: headers,
});
/** `--ignore-user-config` drops the user's trust in repositories, but these too: where and how to connect. */
const Connection = z.object({
  model: text,
  model_provider: text,
  model_reasoning_effort: text,
  model_context_window: z.number().optional(),
  openai_base_url: text,
  chatgpt_base_url: text,
  cli_auth_credentials_store: text,
});
const UserConfig = Connection.extend({
  profile: text,
  profiles: z.record(z.string(), Connection).optional(),
  model_providers: z.record(z.string(), ModelProvider).optional(),
});
type ModelProvider = z.infer<typeof ModelProvider>;

export interface CodexConfig {
  /** The settings to pass on the command line. They hold no token or header value. */
  settings: Record<string, unknown>;
  /** The provider's tokens and header values, under the names that `settings` gives them. */
  env: Environment;
  /** The variables that the provider reads. */
  variables: string[];
  /** The user's own provider, when it does without OpenAI's login. */
  ownLogin?: { provider: string; keyVariable?: string };
  /** Whether the address comes from OPENAI_BASE_URL, which codex itself passes over. */
  fromBaseUrl: boolean;
}

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeFolder(env), '.codex');
}

export async function readCodexConfig(env: Environment): Promise<CodexConfig> {
  const path = join(codexHome(env), 'config.toml');
  const config = await readUserConfig(path, (toml) => UserConfig.parse(parse(toml)));
  const connection = { ...Connection.parse(config), ...config.profiles?.[config.profile ?? ''] };
  const baseUrl = env.OPENAI_BASE_URL?.replace(/\/+$/, '');
  const fromBaseUrl =
    !!baseUrl &&
    baseUrl !== 'https://api.openai.com/v1' &&
    (connection.model_provider ?? 'openai') === 'openai' &&
    !connection.openai_base_url;
  // As a provider and not as `openai_base_url`, which would first try WebSockets for 7 s.
  const id = fromBaseUrl ? 'refute' : (connection.model_provider ?? 'openai');
  const provider: ModelProvider | undefined = fromBaseUrl
    ? { name: 'OPENAI_BASE_URL', base_url: baseUrl, requires_openai_auth: true }
    : config.model_providers?.[id];
  if (!provider) {
    // Its other built-in providers, such as ollama, have no use for OpenAI's login.
    const ownLogin = id === 'openai' ? undefined : { provider: id };
    return { settings: connection, env: {}, variables: [], ownLogin, fromBaseUrl };
  }
  const moved = moveSecretsToEnv(provider);
  const { env_key: keyVariable, env_http_headers: headerVariables = {} } = moved.provider;
  return {
    settings: { ...connection, model_provider: id, model_providers: { [id]: moved.provider } },
    env: moved.env,
    variables: [keyVariable ?? [], Object.values(headerVariables)].flat(),
    ownLogin: provider.requires_openai_auth && !keyVariable ? undefined : { provider: id, keyVariable },
    fromBaseUrl,
  };
}

/** Every user of a machine can read a command line. */
function moveSecretsToEnv(configured: ModelProvider): { provider: ModelProvider; env: Environment } {
  const { experimental_bearer_token: token, http_headers: fixedHeaders = {}, ...provider } = configured;
  const env: Record<string, string> = {};
  if (token && !provider.env_key) {
    provider.env_key = 'REFUTE_CODEX_TOKEN';
    env[provider.env_key] = token;
  }
  Object.entries(fixedHeaders).forEach(([header, value], index) => {
    const variable = `REFUTE_CODEX_SECRET_${index}`;
    provider.env_http_headers = { [header]: variable, ...provider.env_http_headers };
    env[variable] = value;
  });
  return { provider, env };
}

/** `{ a: { b: 'c' } }` is `-c a={"b"="c"}`. */
export function configArgs(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`]);
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`);
  return `{${pairs.join(',')}}`;
}
