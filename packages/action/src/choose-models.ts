import { RefuteError } from '@refute/core';
import { type Environment, PROVIDERS, type Provider, resolveModels, splitName } from '@refute/providers';
import type { KeyInputs } from './step/inputs.js';

const OPENROUTER = 'OPENROUTER_API_KEY';
const OWN_SERVER = 'REFUTE_API_KEY';
/** Stands in for the key of a server that needs none, since an empty one is what a missing secret gives. */
export const NO_KEY_NEEDED = 'none';

/** Every variable that a provider reads a key from. */
export const KEY_VARIABLES: string[] = PROVIDERS.flatMap(({ keyVariable, optionalKeyVariable }) => [
  keyVariable,
  optionalKeyVariable,
]).filter((name) => name !== undefined);

export interface ModelInputs extends KeyInputs {
  models: string[];
  examiner?: string;
}

export interface ModelChoice {
  models: string[];
  /** The step's variables, with each key from an input under the name that its one provider reads. */
  env: Environment;
  /** The variable that holds the key from an input. Empty without one. */
  keyVariable: string;
}

const refuse = (message: string): RefuteError => new RefuteError('input', message);
const isSet = (env: Environment, name: string): boolean => Boolean(env[name]?.trim());
const providerOf = (model: string): Provider => splitName(model).provider;
const makerOf = (key: string): Provider | undefined => PROVIDERS.find(({ keyShape }) => keyShape?.test(key));

/** The variables that the providers of these models must have their keys in. */
function requiredVariables(models: string[], env: Environment): string[] {
  const variables = models
    .map(providerOf)
    .flatMap(({ prefix, keyVariable = [] }) =>
      prefix === '' && isSet(env, 'REFUTE_BASE_URL') ? OWN_SERVER : keyVariable,
    );
  return [...new Set(variables)];
}

/** With no model named, only an address or the key's own shape says where it may go. */
function variableByShape(key: string, env: Environment): string {
  if (isSet(env, 'REFUTE_BASE_URL')) return OWN_SERVER;
  const variable = key === NO_KEY_NEEDED ? OPENROUTER : makerOf(key)?.keyVariable;
  if (variable) return variable;
  throw refuse(
    'api-key does not show whose key it is, so it was sent nowhere. Name its provider in model, as in "openai:", or its server in base-url.',
  );
}

/** The one variable that the models still need. Where that would be a guess, it refuses. */
function variableByModels(models: string[], env: Environment): string {
  const needed = requiredVariables(models, env);
  const open = needed.length > 1 ? needed.filter((name) => !isSet(env, name)) : needed;
  if (needed.length > 1 && open.length !== 1) {
    throw refuse(
      `The models have several providers, and api-key serves one. Set all but one of ${needed.join(', ')} under env, or all of them in place of api-key.`,
    );
  }
  return open[0] ?? models.map((model) => providerOf(model).optionalKeyVariable).find(Boolean) ?? '';
}

/** The variable that the key from an input stands for. */
function variableFor(
  { apiKey, openRouterKey, baseUrl }: KeyInputs,
  models: string[],
  env: Environment,
): string {
  // Only a base-url written beside it can send OpenRouter's key elsewhere, as to a gateway.
  if (openRouterKey) return baseUrl ? OWN_SERVER : OPENROUTER;
  if (!apiKey) return '';
  return models.length === 0 ? variableByShape(apiKey, env) : variableByModels(models, env);
}

function checkRecipient(key: string, variable: string): void {
  const maker = makerOf(key);
  // A gateway of the user's own may well take a maker's key.
  if (!maker || variable === maker.keyVariable || variable === OWN_SERVER) return;
  throw refuse(
    `api-key holds a key for ${maker.label}, but the model has another provider. Correct the model's prefix, or the key.`,
  );
}

function checkModels(named: string[], { baseUrl, apiKey, openRouterKey }: KeyInputs): void {
  const program = named.find((model) => providerOf(model).runsProgram);
  if (program) {
    throw refuse(
      `The Action runs no local model or agent program, so not "${program}". Name a hosted model.`,
    );
  }
  if (apiKey && openRouterKey && apiKey !== openRouterKey) {
    throw refuse('api-key and openrouter-api-key are one input, and differ. Give one of them.');
  }
  if (baseUrl && !/^https?:\/\/\S+$/i.test(baseUrl)) {
    throw refuse('base-url is not a web address. Write it as https://example.com/v1.');
  }
}

export function hasKey({ apiKey, openRouterKey }: KeyInputs, env: Environment): boolean {
  return Boolean(apiKey || openRouterKey) || KEY_VARIABLES.some((name) => isSet(env, name));
}

/** The keys that only this workflow knows, as one text. Empty where there is none. */
export function secretKeys(env: Environment): string {
  return KEY_VARIABLES.map((name) => env[name]?.trim())
    .filter((key) => key && key !== NO_KEY_NEEDED)
    .join('\n');
}

/** The models to ask and their keys, or undefined where there is no key for them. */
export function chooseModels(inputs: ModelInputs, given: Environment): ModelChoice | undefined {
  const { apiKey, openRouterKey, baseUrl, models } = inputs;
  const named = models.length > 0 ? models : [given.REFUTE_MODEL?.trim() ?? ''].filter(Boolean);
  const examiners = inputs.examiner ? [inputs.examiner] : [];
  checkModels([...named, ...examiners], inputs);
  // An examiner alone does not say whose key the refuters' is.
  const deciding = named.length > 0 ? [...named, ...examiners] : [];
  if (baseUrl && deciding.length > 0 && deciding.every((model) => providerOf(model).prefix)) {
    throw refuse('base-url serves models without a prefix, and every model has one. Drop it, or the prefix.');
  }

  const env = { ...given };
  if (baseUrl) env.REFUTE_BASE_URL = baseUrl;
  const keyVariable = variableFor(inputs, deciding, env);
  checkRecipient(openRouterKey || apiKey, keyVariable);
  if (keyVariable) env[keyVariable] = openRouterKey || apiKey;
  if (env[OPENROUTER] === NO_KEY_NEEDED) {
    throw refuse(`The key "${NO_KEY_NEEDED}" is for a server of your own. Name that server in base-url.`);
  }

  const anyKey = hasKey(inputs, env);
  if (named.length === 0 && !anyKey) return undefined;
  const resolved = resolveModels(named, env);
  const missing = requiredVariables([...resolved, ...examiners], env).filter((name) => !isSet(env, name));
  if (missing.length === 0) return { models: resolved, env, keyVariable };
  if (!anyKey) return undefined;
  throw refuse(`A model has no key: those given are for other providers. Use api-key, or set ${missing[0]}.`);
}
