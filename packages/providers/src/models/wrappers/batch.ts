import { type LLMClient, RefuteError } from '@refute/core';
import type { Provider, ProviderSettings } from '../provider.js';
import { BatchRequests } from './batch-requests.js';
import { readBatchResults } from './batch-results.js';
import { cacheKey, type ReplyCache, type Source } from './cache.js';

interface BatchOptions extends Pick<ProviderSettings, 'onNotice'> {
  batchIn?: string;
  batchOut?: string;
}

/** One round of a run through batch files: results in, and the calls that are still missing out. */
export class Batch {
  readonly #requests: BatchRequests | undefined;
  readonly #onNotice: BatchOptions['onNotice'];

  private constructor(requests: BatchRequests | undefined, onNotice: BatchOptions['onNotice']) {
    this.#requests = requests;
    this.#onNotice = onNotice;
  }

  static async open(cache: ReplyCache, { batchIn, batchOut, onNotice }: BatchOptions): Promise<Batch> {
    const requests = batchOut ? await BatchRequests.open(batchOut, batchIn) : undefined;
    if (batchIn) {
      const summary = await readBatchResults(batchIn, cache);
      onNotice?.(summary);
    }
    return new Batch(requests, onNotice);
  }

  /** What answers a model's calls when the cache cannot. */
  async clientFor(provider: Provider, source: Source, connect: () => Promise<LLMClient>): Promise<LLMClient> {
    const requests = this.#requests;
    if (!requests) return connect().catch(pendingWithoutKey);
    if (!provider.batchable) {
      const cure = 'Name an openai: model, or one without a prefix, as vLLM knows it.';
      throw new RefuteError('input', `${source.name} cannot be asked through an OpenAI batch file. ${cure}`);
    }
    // One error for all: 50,000 stack traces take seconds to make.
    const pending = new RefuteError(
      'pending',
      'Pending in the batch file. Run the batch, then pass its results to --batch-in.',
    );
    return {
      async complete(request) {
        requests.add(cacheKey(source, request), { ...request, model: source.model });
        throw pending;
      },
    };
  }

  async close(): Promise<void> {
    const summary = await this.#requests?.write();
    if (summary) this.#onNotice?.(summary);
  }
}

/** Results can be read with no key, since they may answer every call. */
function pendingWithoutKey(thrown: unknown): LLMClient {
  if (!(thrown instanceof RefuteError) || thrown.code !== 'auth') throw thrown;
  const message = `Pending: the batch results hold no reply to this call. Add --batch-out FILE for another round, or make the call now. ${thrown.message}`;
  return { complete: () => Promise.reject(new RefuteError('pending', message)) };
}
