import { toRefuteError } from '@refute/core';
import { unprefixed } from './default-endpoint.js';
import { variable } from './http/endpoint.js';
import type { ProviderSettings, Readiness } from './provider.js';
import { PROVIDERS } from './providers.js';

/** The state of every provider. It calls no model, and contacts only servers that the user has named. */
export function checkProviders(settings: ProviderSettings): Promise<Array<Readiness & { name: string }>> {
  const defaultName = variable(settings.env, 'REFUTE_BASE_URL') ? 'REFUTE_BASE_URL' : 'openrouter';
  return Promise.all(
    [unprefixed, ...PROVIDERS].map(async (provider) => {
      const name = provider.prefix || defaultName;
      try {
        return { name, ...(await provider.check(settings)) };
      } catch (thrown) {
        return { name, ready: false, detail: 'cannot be used', cure: toRefuteError(thrown).message };
      }
    }),
  );
}
