import { type LLMClient, type NameSetting, nameAsFlag, RefuteError } from '@refute/core';
import type { Batch } from './batch/batch.js';
import type { ModelConnection, Provider, ProviderSettings } from './common/provider.js';
import { splitName } from './resolve-models.js';
import { Budget } from './wrappers/budget.js';
import type { ReplyCache } from './wrappers/cache.js';
import { withCacheWarming } from './wrappers/cache-warming.js';
import { type RateLimitPause, withRetry } from './wrappers/retry.js';
import { routeByModel } from './wrappers/route.js';
import { withWording, worded } from './wrappers/wording.js';

export interface ConnectOptions extends ProviderSettings {
  /** Names from `resolveModels`. */
  models: readonly string[];
  /** A folder that keeps replies, so that no call is paid for twice. */
  cacheDir?: string;
  /** For all models together, prompts and replies. */
  budgetTokens?: number;
  /** A file of batch results to read into the cache first. */
  batchIn?: string;
  /** No model is called: calls that the cache cannot answer go to this file on `close()`. */
  batchOut?: string;
}

export interface Models {
  /** Routes on `request.model`. */
  client: LLMClient;
  /** The smallest context that is known. */
  contextTokens?: number;
  /** Frees every model, writes the batch file and reports it through `onNotice`. */
  close(): Promise<void>;
}

/** One client for a run's models. Each is wrapped, from the outside in: cache, retry, budget, cache warming. */
export async function connectModels(options: ConnectOptions): Promise<Models> {
  const rethrow = (thrown: unknown): never => {
    throw worded(thrown, options.nameSetting ?? nameAsFlag);
  };
  const models = await connectAll(options).catch(rethrow);
  return { ...models, close: () => models.close().catch(rethrow) };
}

async function connectAll(options: ConnectOptions): Promise<Models> {
  const { models, cacheDir, budgetTokens, batchIn, batchOut, ...settings } = options;
  const { maxOutputTokens } = settings;
  if (maxOutputTokens !== undefined && !(Number.isInteger(maxOutputTokens) && maxOutputTokens > 0)) {
    const word = (name: NameSetting): string =>
      `${name('maxOutputTokens')} is a number of tokens, such as 4096.`;
    throw new RefuteError('input', word, { setting: 'maxOutputTokens' });
  }
  const budget = budgetTokens === undefined ? undefined : new Budget(budgetTokens, maxOutputTokens);
  const { cache, batch } = await openStorage(options);
  const connections: ModelConnection[] = [];
  const pauses = new Map<Provider, RateLimitPause>();
  const clients = new Map<string, LLMClient>();

  async function live(provider: Provider, model: string): Promise<LLMClient> {
    const connection = await provider.connect(model, settings);
    connections.push(connection);
    const pause = pauses.get(provider) ?? { pausedUntil: 0 };
    pauses.set(provider, pause);
    const client = withCacheWarming(connection);
    return withRetry(budget?.wrap(client) ?? client, pause, settings.nameSetting);
  }

  const disconnect = (): Promise<unknown> => Promise.allSettled(connections.map((each) => each.close?.()));
  try {
    for (const name of new Set(models)) {
      const { provider, model } = splitName(name);
      const source = { name, model, address: provider.address?.(settings.env, model) };
      const connect = (): Promise<LLMClient> => live(provider, model);
      const client = await (batch?.clientFor(provider, source, connect) ?? connect());
      clients.set(name, cache?.wrap(client, source) ?? client);
    }
  } catch (thrown) {
    await disconnect();
    throw thrown;
  }

  const contexts = connections.flatMap(({ contextTokens }) => contextTokens ?? []);
  return {
    client: withWording(routeByModel(clients), settings.nameSetting),
    ...(contexts.length > 0 && { contextTokens: Math.min(...contexts) }),
    async close() {
      await disconnect();
      await batch?.close();
    },
  };
}

async function openStorage(options: ConnectOptions): Promise<{ cache?: ReplyCache; batch?: Batch }> {
  const { cacheDir, batchIn, batchOut, onNotice, nameSetting = nameAsFlag } = options;
  if (!cacheDir) {
    if (!batchIn && !batchOut) return {};
    const setting = batchOut ? 'batchOut' : 'batchIn';
    const word = (name: NameSetting): string =>
      `${name(setting)} needs ${name('cache', 'DIR')}, where replies are kept between rounds.`;
    throw new RefuteError('input', word, { setting: 'cache' });
  }
  const { ReplyCache } = await import('./wrappers/cache.js');
  const cache = ReplyCache.open(cacheDir, (error) => onNotice?.(error.messageFor(nameSetting)));
  if (!batchIn && !batchOut) return { cache };
  const { Batch } = await import('./batch/batch.js');
  return { cache, batch: await Batch.open(cache, options) };
}
