import { type LLMClient, RefuteError } from '@refute/core';
import type { ModelConnection, Provider, ProviderSettings } from './provider.js';
import { splitName } from './resolve-models.js';
import type { Batch } from './wrappers/batch.js';
import { Budget } from './wrappers/budget.js';
import type { ReplyCache } from './wrappers/cache.js';
import { withLeadCall } from './wrappers/lead-call.js';
import { type Pace, withRetry } from './wrappers/retry.js';
import { routeByModel } from './wrappers/route.js';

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

/** One client for a run's models. Each is wrapped, from the outside in: cache, retry, budget, lead call. */
export async function connectModels(options: ConnectOptions): Promise<Models> {
  const { models, cacheDir, budgetTokens, batchIn, batchOut, ...settings } = options;
  const budget = budgetTokens === undefined ? undefined : new Budget(budgetTokens);
  const { cache, batch } = await openStorage(options);
  const connections: ModelConnection[] = [];
  const paces = new Map<Provider, Pace>();
  const clients = new Map<string, LLMClient>();

  async function live(provider: Provider, model: string): Promise<LLMClient> {
    const connection = await provider.connect(model, settings);
    connections.push(connection);
    const pace = paces.get(provider) ?? { pausedUntil: 0 };
    paces.set(provider, pace);
    const client = withLeadCall(connection);
    return withRetry(budget?.wrap(client) ?? client, pace);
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
    client: routeByModel(clients),
    ...(contexts.length > 0 && { contextTokens: Math.min(...contexts) }),
    async close() {
      await disconnect();
      await batch?.close();
    },
  };
}

async function openStorage(options: ConnectOptions): Promise<{ cache?: ReplyCache; batch?: Batch }> {
  const { cacheDir, batchIn, batchOut, onNotice } = options;
  if (!cacheDir) {
    if (!batchIn && !batchOut) return {};
    const flag = batchOut ? '--batch-out' : '--batch-in';
    throw new RefuteError('input', `${flag} needs --cache DIR, where replies are kept between rounds.`);
  }
  const { ReplyCache } = await import('./wrappers/cache.js');
  const cache = ReplyCache.open(cacheDir, onNotice);
  if (!batchIn && !batchOut) return { cache };
  const { Batch } = await import('./wrappers/batch.js');
  return { cache, batch: await Batch.open(cache, options) };
}
