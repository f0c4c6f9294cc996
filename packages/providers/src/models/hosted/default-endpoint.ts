import { type NameSetting, RefuteError } from '@refute/core';
import type { Environment, ModelConnection, Provider, ProviderSettings } from '../common/provider.js';
import { variable } from '../common/variable.js';
import { checkServer } from '../http/check-server.js';
import { addressOf, bearer, checkedKey, type Endpoint, parseBaseUrl } from '../http/endpoint.js';

const OPENROUTER = 'https://openrouter.ai/api/v1';
// A moving alias, so that the default is never a retired model.
const OPENROUTER_MODEL = '~anthropic/claude-sonnet-latest';
// A server with one model ignores the name, and a report should not credit a model that never ran.
const UNNAMED_MODEL = 'default';

/** Serves every name without a prefix: the server at `REFUTE_BASE_URL`, or else OpenRouter. */
export const unprefixed: Provider = {
  prefix: '',
  label: 'OpenRouter',
  keyVariable: 'OPENROUTER_API_KEY',
  optionalKeyVariable: 'REFUTE_API_KEY',
  keyShape: /^sk-or-/,
  batchable: true,
  defaultModel: (env) => (variable(env, 'REFUTE_BASE_URL') ? UNNAMED_MODEL : OPENROUTER_MODEL),
  address: (env) =>
    addressOf({ baseUrl: parseBaseUrl(variable(env, 'REFUTE_BASE_URL') ?? OPENROUTER, 'REFUTE_BASE_URL') }),
  async check(settings) {
    const { env } = settings;
    if (variable(env, 'REFUTE_BASE_URL')) return checkServer(defaultEndpoint(env), '/models', settings);
    if (variable(env, 'OPENROUTER_API_KEY')) return { ready: true, detail: 'OPENROUTER_API_KEY is set' };
    const cure = 'Set OPENROUTER_API_KEY, or REFUTE_BASE_URL for an OpenAI-compatible server.';
    return { ready: false, detail: 'no key', cure };
  },
  connect: async (model, settings) => connectEndpoint(defaultEndpoint(settings.env), model, settings),
};

/** Pairs an address with the one key that may go there. */
export function defaultEndpoint(
  env: Environment,
  given: { apiKey?: string; baseUrl?: string } = {},
): Endpoint {
  const apiKey = given.apiKey?.trim() || undefined;
  // A key given without an address is OpenRouter's, and a provider's key never goes to REFUTE_BASE_URL.
  const own = apiKey || given.baseUrl ? undefined : variable(env, 'REFUTE_BASE_URL');
  const urlSetting = given.baseUrl ? '`baseUrl`' : 'REFUTE_BASE_URL';
  const baseUrl = parseBaseUrl(given.baseUrl || own || OPENROUTER, urlSetting);
  const hosted = isOpenRouter({ baseUrl });
  const keyVariable = own ? 'REFUTE_API_KEY' : hosted && !apiKey ? 'OPENROUTER_API_KEY' : undefined;
  const keySetting = keyVariable ?? '`apiKey`';
  const key = checkedKey(keyVariable ? variable(env, keyVariable) : apiKey, keySetting);
  if (hosted && !key) {
    const cure = (name: NameSetting): string =>
      `Set ${name(keySetting)}, use ${name('local')}, or set ${name('REFUTE_BASE_URL')} to a server of your own.`;
    throw new RefuteError('auth', (name) => `No API key for OpenRouter. ${cure(name)}`, {
      setting: keySetting,
    });
  }
  const headers = { ...bearer(key), ...(hosted && { 'x-openrouter-title': 'refute' }) };
  return { label: hosted ? 'OpenRouter' : baseUrl.host, baseUrl, urlSetting, key, keySetting, headers };
}

export function defaultModelAt(endpoint: Endpoint): string {
  return isOpenRouter(endpoint) ? OPENROUTER_MODEL : UNNAMED_MODEL;
}

export async function connectEndpoint(
  endpoint: Endpoint,
  model: string,
  settings: ProviderSettings,
): Promise<ModelConnection> {
  const { httpModel, chatCompletions } = await import('../dialects/index.js');
  const hosted = isOpenRouter(endpoint);
  const cachesOnceBegun = hosted && /^~?(anthropic|openai)\//.test(model);
  const dialect = chatCompletions({
    ...(cachesOnceBegun && { cacheMark: { cache_control: { type: 'ephemeral' } } }),
    keysCache: hosted && /^~?openai\//.test(model),
    // OpenRouter otherwise cuts the middle out of a prompt that is too long for a small model.
    ...(hosted && { plugins: [{ id: 'context-compression', enabled: false }] }),
  });
  return httpModel({ model, endpoint, dialect, settings, cachesOnceBegun });
}

function isOpenRouter({ baseUrl }: Pick<Endpoint, 'baseUrl'>): boolean {
  return baseUrl.origin === new URL(OPENROUTER).origin;
}
