import { RefuteError } from '@refute/core';
import type { Environment, Provider } from '../common/provider.js';
import { variable } from '../common/variable.js';
import { checkServer } from '../http/check-server.js';
import { addressOf, bearer, checkedKey, type Endpoint, parseBaseUrl } from '../http/endpoint.js';

const PORT = '11434';
/** Diffs are packed to fit this: most models allow it, and an ordinary machine has the memory. */
const USUAL_CONTEXT = 32_768;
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
    const context = contextIn(settings.env);
    const { httpModel, ollamaChat } = await import('../dialects/index.js');
    return httpModel({
      model,
      endpoint: endpointIn(settings.env),
      dialect: ollamaChat(context),
      settings: { ...settings, timeoutMs: settings.timeoutMs ?? DEFAULT_TIMEOUT_MS },
      contextTokens: context ?? USUAL_CONTEXT,
    });
  },
};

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
  return { label: 'Ollama', baseUrl, urlSetting: 'OLLAMA_HOST', key, keySetting, headers: bearer(key) };
}

function contextIn(env: Environment): number | undefined {
  const value = variable(env, 'OLLAMA_CONTEXT_LENGTH') ?? '0';
  if (/^\d+$/.test(value)) return Number(value) || undefined;
  throw new RefuteError('input', 'OLLAMA_CONTEXT_LENGTH is not a number of tokens. Write it as 32768.');
}
