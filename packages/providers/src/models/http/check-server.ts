import { nameAsFlag, toRefuteError } from '@refute/core';
import type { ProviderSettings, Readiness } from '../common/provider.js';
import { addressOf, type Endpoint } from './endpoint.js';

const TIMEOUT_MS = 3000;

/** Whether a server that the user has named is up and takes the key. `path` is one that costs nothing. */
export async function checkServer(
  endpoint: Endpoint,
  path: string,
  settings: ProviderSettings,
): Promise<Readiness> {
  const { Transport } = await import('./transport.js');
  const transport = new Transport(endpoint, settings.env);
  const address = addressOf(endpoint);
  try {
    const status = await transport.exchange({
      path,
      timeoutMs: settings.timeoutMs ?? TIMEOUT_MS,
      signal: settings.signal,
      read: async ({ statusCode, body }) => {
        body.on('error', () => {});
        return statusCode;
      },
    });
    // Any other status will do: not every server lists its models.
    return status === 401 || status === 403
      ? {
          ready: false,
          detail: `${address} answered ${status}`,
          cure: `Set ${endpoint.keySetting} to a valid key.`,
        }
      : { ready: true, detail: `${address} answers` };
  } catch (thrown) {
    return {
      ready: false,
      detail: `${address} does not answer`,
      cure: toRefuteError(thrown).messageFor(settings.nameSetting ?? nameAsFlag),
    };
  } finally {
    await transport.close();
  }
}
