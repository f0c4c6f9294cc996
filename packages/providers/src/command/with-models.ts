import { RefuteError } from '@refute/core';
import { connectModels, type Models } from '../models/connect-models.js';
import type { ModelFlags } from './model-flags.js';
import { printNotice } from './notice.js';
import { setupProgressBars } from './progress-bar.js';
import { withInterrupt } from './with-interrupt.js';

/** The models that the flags name; none leaves the choice to the environment. */
export function namedModels({
  model,
  models = model === undefined ? [] : [model],
  local,
}: ModelFlags): string[] {
  if (!local) return models;
  if (models.every((name) => /^local(:|$)/.test(name))) return models.length > 0 ? models : ['local'];
  throw new RefuteError(
    'input',
    '--local names a model too. Use -m local:NAME, or mix with --models local,OTHER.',
  );
}

/** Connects the models as a command's flags say, for as long as `work` takes. Ctrl-C aborts its signal. */
export async function withModels<R>(
  models: readonly string[],
  { timeout, cache, budget, batchIn, batchOut }: ModelFlags,
  work: (models: Models, signal: AbortSignal) => Promise<R>,
  onNotice: (message: string) => void = printNotice,
): Promise<R> {
  return withInterrupt(async (signal) => {
    const connected = await connectModels({
      models,
      env: process.env,
      timeoutMs: timeout && timeout * 1000,
      cacheDir: cache,
      budgetTokens: budget,
      batchIn,
      batchOut,
      signal,
      onNotice,
      onProgress: setupProgressBars(),
    });
    try {
      return await work(connected, signal);
    } finally {
      await connected.close();
    }
  });
}
