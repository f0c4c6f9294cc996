import { RefuteError } from '@refute/core';
import { type Environment, resolveModels, splitName } from '@refute/providers';

/** Providers that are only an address. A local model or an agent CLI would run a program beside the checkout. */
const PREFIXES = ['', 'anthropic', 'openai', 'gemini', 'ollama'];
const OPENROUTER = 'OPENROUTER_API_KEY';
const OWN_SERVER = 'REFUTE_API_KEY';
/** Stands in for the key of a server that needs none, since an empty one is what a missing secret gives. */
export const NO_KEY_NEEDED = 'none';
/** Keys that say whose they are. */
const KEY_SHAPES = [
  { shape: /^sk-or-/, variable: OPENROUTER, maker: 'OpenRouter' },
  { shape: /^sk-ant-/, variable: 'ANTHROPIC_API_KEY', maker: 'Anthropic' },
  { shape: /^sk-(proj|svcacct)-/, variable: 'OPENAI_API_KEY', maker: 'OpenAI' },
  { shape: /^AIza/, variable: 'GEMINI_API_KEY', maker: 'Gemini' },
];

/** An input that was not given is empty. */
export interface ModelInputs {
  apiKey: string;
  openRouterKey: string;
  baseUrl: string;
  models: string[];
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
const prefixOf = (model: string): string => splitName(model).provider.prefix;

/** The variables that the providers of these models read their keys from. Ollama needs none. */
function keyVariables(models: string[], env: Environment): string[] {
  const variables = models.flatMap((model) => {
    const { prefix, keyVariable = [] } = splitName(model).provider;
    return prefix === '' && isSet(env, 'REFUTE_BASE_URL') ? OWN_SERVER : keyVariable;
  });
  return [...new Set(variables)];
}

/** The one variable that `api-key` stands for. Where that would be a guess, it refuses. */
function variableFor(key: string, named: string[], env: Environment): string {
  const owner = KEY_SHAPES.find(({ shape }) => shape.test(key));
  if (named.length === 0) return isSet(env, 'REFUTE_BASE_URL') ? OWN_SERVER : (owner?.variable ?? OPENROUTER);
  const needed = keyVariables(named, env);
  const open = needed.length > 1 ? needed.filter((name) => !isSet(env, name)) : needed;
  if (needed.length > 1 && open.length !== 1) {
    throw refuse(
      `The models have several providers, and api-key serves one. Set all but one of ${needed.join(', ')} under env, or all of them in place of api-key.`,
    );
  }
  const [variable = 'OLLAMA_API_KEY'] = open;
  // A gateway of the user's own may well take a maker's key.
  if (owner && variable !== owner.variable && variable !== OWN_SERVER) {
    throw refuse(
      `api-key holds a key for ${owner.maker}, but the model has another provider. Correct the model's prefix, or the key.`,
    );
  }
  return variable;
}

function checkModels(named: string[], { baseUrl, apiKey, openRouterKey }: ModelInputs): void {
  const program = named.find((model) => !PREFIXES.includes(prefixOf(model)));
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
  if (baseUrl && named.length > 0 && named.every(prefixOf)) {
    throw refuse('base-url serves models without a prefix, and every model has one. Drop it, or the prefix.');
  }
}

/** The models to ask and their keys, or undefined where there is no key for them. */
export function chooseModels(inputs: ModelInputs, given: Environment): ModelChoice | undefined {
  const { apiKey, openRouterKey, baseUrl, models } = inputs;
  const named = models.length > 0 ? models : [given.REFUTE_MODEL?.trim() ?? ''].filter(Boolean);
  checkModels(named, inputs);

  const env = { ...given };
  if (baseUrl) env.REFUTE_BASE_URL = baseUrl;
  // Only a base-url written beside it can send OpenRouter's key elsewhere, as to a gateway.
  const keyVariable = openRouterKey
    ? baseUrl
      ? OWN_SERVER
      : OPENROUTER
    : apiKey && variableFor(apiKey, named, env);
  if (keyVariable) env[keyVariable] = openRouterKey || apiKey;
  if (env[OPENROUTER] === NO_KEY_NEEDED) {
    throw refuse(`The key "${NO_KEY_NEEDED}" is for a server of your own. Name that server in base-url.`);
  }

  const anyKey = [OWN_SERVER, ...KEY_SHAPES.map(({ variable }) => variable)].some((name) => isSet(env, name));
  if (named.length === 0 && !anyKey) return undefined;
  const resolved = resolveModels(named, env);
  const missing = keyVariables(resolved, env).filter((name) => !isSet(env, name));
  if (missing.length === 0) return { models: resolved, env, keyVariable };
  if (!anyKey) return undefined;
  throw refuse(`A model has no key: those given are for other providers. Use api-key, or set ${missing[0]}.`);
}
