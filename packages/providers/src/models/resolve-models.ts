import { RefuteError } from '@refute/core';
import { unprefixed } from './default-endpoint.js';
import { variable } from './http/endpoint.js';
import type { Environment, Provider } from './provider.js';
import { PROVIDERS } from './providers.js';

const NO_MODEL = `No model is set up. Use one of these:
  --local                              a small model on this machine; needs no key
  OPENROUTER_API_KEY                   any model on OpenRouter
  ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY
  --model claude, or --model codex     an agent CLI that you are logged in to
  --model ollama:NAME                  a model that Ollama serves
  REFUTE_BASE_URL and REFUTE_MODEL     any OpenAI-compatible server`;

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
    ({ prefix, standsAlone }) => prefix === head.toLowerCase() && (rest.length > 0 || standsAlone),
  );
  return provider ? { provider, model: rest.join(':') } : { provider: unprefixed, model: name };
}

function joinName({ prefix }: Provider, model: string): string {
  return [prefix, model].filter(Boolean).join(':');
}

function defaultName(env: Environment): string {
  const provider = variable(env, 'REFUTE_BASE_URL')
    ? unprefixed
    : [unprefixed, ...PROVIDERS].find(({ keyVariable }) => keyVariable && variable(env, keyVariable));
  if (!provider) throw new RefuteError('auth', NO_MODEL);
  return joinName(provider, provider.defaultModel(env));
}
