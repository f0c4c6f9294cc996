import { type NameSetting, RefuteError } from '@refute/core';
import type { Environment, Provider } from './common/provider.js';
import { variable } from './common/variable.js';
import { unprefixed } from './hosted/default-endpoint.js';
import { PROVIDERS } from './providers.js';

/** Full names: applies `REFUTE_MODEL` or the provider whose key is set, and expands `local` to `local:<default>`. */
export function resolveModels(named: readonly string[], env: Environment): string[] {
  const names = named.map((name) => name.trim()).filter(Boolean);
  if (names.length === 0) names.push(variable(env, 'REFUTE_MODEL') ?? defaultName(env));
  return names.map((name) => {
    const { provider, model } = splitName(name);
    const full = model || provider.defaultModel(env);
    if (full || provider.standsAlone) return joinName(provider, full);
    throw new RefuteError('input', `"${name}" names no model. Write it as ${provider.prefix}:NAME.`);
  });
}

/** The provider of a name, and the model as that provider knows it. `vendor/model:free` has no prefix. */
export function splitName(name: string): { provider: Provider; model: string } {
  const [head = '', ...rest] = name.split(':');
  const provider = PROVIDERS.find(
    ({ prefix, standsAlone }) =>
      prefix !== '' && prefix === head.toLowerCase() && (rest.length > 0 || standsAlone),
  );
  return provider ? { provider, model: rest.join(':') } : { provider: unprefixed, model: name };
}

function joinName({ prefix }: Provider, model: string): string {
  return [prefix, model].filter(Boolean).join(':');
}

function defaultName(env: Environment): string {
  const provider = variable(env, 'REFUTE_BASE_URL')
    ? unprefixed
    : PROVIDERS.find(({ keyVariable }) => keyVariable && variable(env, keyVariable));
  if (!provider) throw new RefuteError('auth', waysToGetModel, { setting: 'model' });
  return joinName(provider, provider.defaultModel(env));
}

function waysToGetModel(name: NameSetting): string {
  const makers = PROVIDERS.filter(({ prefix }) => prefix !== '');
  const makersKeys = makers.flatMap(({ keyVariable }) => keyVariable ?? []);
  const ways: Array<[string, string]> = [
    [name('local'), 'a small model on this machine; needs no key'],
    ['OPENROUTER_API_KEY', 'any model on OpenRouter'],
    [`${makersKeys.slice(0, -1).join(', ')} or ${makersKeys.at(-1)}`, ''],
    [`${name('model', 'claude')}, or ${name('model', 'codex')}`, 'an agent CLI that you are logged in to'],
    [name('model', 'ollama:NAME'), 'a model that Ollama serves'],
    ['REFUTE_BASE_URL and REFUTE_MODEL', 'any OpenAI-compatible server'],
  ];
  const rows = ways.map(([way, gives]) => `  ${way.padEnd(36)} ${gives}`.trimEnd());
  return ['No model is set up. Use one of these:', ...rows].join('\n');
}
