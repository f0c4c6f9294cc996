import { nameAsFlag, toRefuteError } from '@refute/core';
import type { ProviderSettings, Readiness } from './common/provider.js';
import { variable } from './common/variable.js';
import { PROVIDERS } from './providers.js';

/** The state of every provider. It calls no model, and contacts only servers that the user has named. */
export function checkProviders(settings: ProviderSettings): Promise<Array<Readiness & { name: string }>> {
  const defaultName = variable(settings.env, 'REFUTE_BASE_URL') ? 'REFUTE_BASE_URL' : 'openrouter';
  return Promise.all(
    PROVIDERS.map(async (provider) => {
      const name = provider.prefix || defaultName;
      try {
        return { name, ...(await provider.check(settings)) };
      } catch (thrown) {
        const cure = toRefuteError(thrown).messageFor(settings.nameSetting ?? nameAsFlag);
        return { name, ready: false, detail: 'cannot be used', cure };
      }
    }),
  );
}
