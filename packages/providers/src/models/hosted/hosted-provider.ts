import { RefuteError } from '@refute/core';
import type { Environment, Provider } from '../common/provider.js';
import { variable } from '../common/variable.js';
import type { Dialect } from '../http/dialect.js';
import { addressOf, bearer, checkedKey, type Endpoint, parseBaseUrl } from '../http/endpoint.js';

export interface HostedService extends Pick<Provider, 'prefix' | 'batchable' | 'keyShape'> {
  label: string;
  defaultModel: string;
  keyVariable: string;
  urlVariable: string;
  defaultUrl: string;
  /** A bearer token unless given. */
  headers?(key: string, env: Environment): Record<string, string>;
  dialect(http: typeof import('../dialects/index.js'), baseUrl: URL): Dialect;
  cachesOnceBegun?: boolean;
}

/** A provider that is an address, a key and a wire format. */
export function hostedProvider(service: HostedService): Provider {
  const { prefix, label, keyVariable, keyShape, urlVariable, batchable, cachesOnceBegun } = service;
  const baseUrlIn = (env: Environment): URL =>
    parseBaseUrl(variable(env, urlVariable) ?? service.defaultUrl, urlVariable);

  function endpointIn(env: Environment): Endpoint {
    const key = checkedKey(variable(env, keyVariable), keyVariable);
    if (!key)
      throw new RefuteError('auth', (name) => `No API key for ${label}. Set ${name(keyVariable)}.`, {
        setting: keyVariable,
      });
    const headers = service.headers?.(key, env) ?? bearer(key);
    return { label, baseUrl: baseUrlIn(env), urlSetting: urlVariable, key, keySetting: keyVariable, headers };
  }

  return {
    prefix,
    label,
    keyVariable,
    keyShape,
    batchable,
    defaultModel: () => service.defaultModel,
    address: (env) => addressOf({ baseUrl: baseUrlIn(env) }),
    async check({ env }) {
      if (!variable(env, keyVariable)) return { ready: false, detail: 'no key', cure: `Set ${keyVariable}.` };
      return { ready: true, detail: `${keyVariable} is set, for ${addressOf(endpointIn(env))}` };
    },
    async connect(model, settings) {
      const endpoint = endpointIn(settings.env);
      const http = await import('../dialects/index.js');
      const dialect = service.dialect(http, endpoint.baseUrl);
      return http.httpModel({ model, endpoint, dialect, settings, cachesOnceBegun });
    },
  };
}
