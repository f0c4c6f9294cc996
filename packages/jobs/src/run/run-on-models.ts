import type { LLMClient, RunOptions } from '@refute/core';
import { connectModels, namedModels, resolveModels, withMasking } from '@refute/providers';
import type { Settings } from '../settings/index.js';
import { type JobContext, pathFrom, reword } from './context.js';

export interface Connected {
  client: LLMClient;
  /** The smallest context among the models, where one is known. */
  contextTokens?: number;
  /** To spread into a protocol's options. */
  options: RunOptions;
}

/** Connects the models as the settings say, for as long as `protocol` takes. */
export async function runOnModels<Result>(
  models: readonly string[],
  settings: Settings,
  context: JobContext,
  protocol: (connected: Connected) => Promise<Result>,
): Promise<Result> {
  const { env, signal, onEvent, onNotice, onProgress, stream = false } = context;
  const { timeout, cache, budget, batchIn, batchOut, concurrency } = settings;
  const { client, contextTokens, close } = await connectModels({
    models,
    env,
    timeoutMs: timeout && timeout * 1000,
    cacheDir: cache && pathFrom(context, cache),
    budgetTokens: budget,
    maxOutputTokens: settings.maxOutputTokens,
    batchIn: batchIn && pathFrom(context, batchIn),
    batchOut: batchOut && pathFrom(context, batchOut),
    signal,
    onNotice,
    onProgress,
    nameSetting: context.nameSetting,
  });
  // A failed call's message ends up in the report.
  const worded: LLMClient = {
    complete: (request) =>
      client.complete(request).catch((thrown) => Promise.reject(reword(thrown, context))),
  };
  try {
    return await protocol({
      client: withMasking(worded, env),
      contextTokens,
      options: { concurrency, signal, onEvent, stream },
    });
  } finally {
    await close();
  }
}

/** Each role's model: the one that its own setting names, else the run's. */
export function modelsByRole<Role extends string>(
  roles: readonly Role[],
  settings: Settings & Partial<Record<Role, string>>,
  { env }: JobContext,
): Record<Role, string> {
  const entries = roles.map((role) => {
    const own = settings[role];
    return [role, resolveModels(own === undefined ? namedModels(settings) : [own], env)[0]];
  });
  return Object.fromEntries(entries);
}

/** The models that a run would ask, for a dry run's estimate. It needs no key, so there may be none. */
export function likelyModels(settings: Settings, { env }: JobContext): string[] {
  try {
    return resolveModels(namedModels(settings), env);
  } catch {
    return [];
  }
}
