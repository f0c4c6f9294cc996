import { RefuteError } from '@refute/core';
import type { Environment, Provider } from '../common/provider.js';
import { variable } from '../common/variable.js';
import { checkServer } from '../http/check-server.js';
import { addressOf, bearer, checkedKey, type Endpoint, parseBaseUrl } from '../http/endpoint.js';

const PORT = '11434';
/** A context takes memory, so it starts small and grows as calls need. */
const FIRST_CONTEXT = 8192;
/** Where Ollama does not state a model's limit: what diffs are packed for, and what a context may grow to. */
const ASSUMED_CONTEXT = { packed: 32_768, largest: 131_072 };
/** Ollama queues calls, so one waits for those ahead of it too. */
const DEFAULT_TIMEOUT_MS = 1_200_000;

export const ollama: Provider = {
  prefix: 'ollama',
  label: 'Ollama',
  optionalKeyVariable: 'OLLAMA_API_KEY',
  defaultModel: () => '',
  address: (env) => addressOf(endpointIn(env)),
  async check(settings) {
    if (variable(settings.env, 'OLLAMA_HOST'))
      return checkServer(endpointIn(settings.env), '/api/tags', settings);
    const cure = `ollama:MODEL uses 127.0.0.1:${PORT}. Set OLLAMA_HOST to have it checked.`;
    return { ready: false, detail: 'not checked', cure };
  },
  async connect(model, settings) {
    const fixed = contextIn(settings.env);
    const endpoint = endpointIn(settings.env);
    const { httpModel, ollamaChat, ollamaContextLimit } = await import('../dialects/index.js');
    const stated = await ollamaContextLimit(endpoint, model, settings);
    // Ollama lowers a larger context to the model's limit without a word.
    const limit = fixed && stated ? Math.min(fixed, stated) : (fixed ?? stated);
    const largest = limit ?? ASSUMED_CONTEXT.largest;
    return httpModel({
      model,
      endpoint,
      dialect: ollamaChat,
      settings: { ...settings, timeoutMs: settings.timeoutMs ?? DEFAULT_TIMEOUT_MS },
      context: { size: fixed ? largest : Math.min(FIRST_CONTEXT, largest), largest },
      contextTokens: limit ?? ASSUMED_CONTEXT.packed,
    });
  },
};

const missingModelCure = (model: string): string =>
  `Run \`ollama pull ${model}\`, or check the name with \`ollama list\`.`;

/** As Ollama reads it: `gpu-box`, `:8000`, `0.0.0.0:11434` or a whole address. */
function endpointIn(env: Environment): Endpoint {
  const host = (variable(env, 'OLLAMA_HOST') ?? '').replace(/^(?=:\d|$)/, '127.0.0.1');
  const whole = host.includes('://');
  const baseUrl = parseBaseUrl(whole ? host : `http://${host}`, 'OLLAMA_HOST');
  if (!whole && !/:\d+(\/|$)/.test(host)) baseUrl.port = PORT;
  // The server's own setting for "listen everywhere", which Windows cannot connect to.
  if (baseUrl.hostname === '0.0.0.0') baseUrl.hostname = '127.0.0.1';
  baseUrl.pathname = baseUrl.pathname.replace(/\/(v1|api)$/, '');
  const keySetting = 'OLLAMA_API_KEY';
  const key = checkedKey(variable(env, keySetting), keySetting);
  return {
    label: 'Ollama',
    baseUrl,
    urlSetting: 'OLLAMA_HOST',
    key,
    keySetting,
    headers: bearer(key),
    missingModelCure,
  };
}

function contextIn(env: Environment): number | undefined {
  const value = variable(env, 'OLLAMA_CONTEXT_LENGTH') ?? '0';
  if (/^\d+$/.test(value)) return Number(value) || undefined;
  throw new RefuteError('input', 'OLLAMA_CONTEXT_LENGTH is not a number of tokens. Write it as 32768.');
}
