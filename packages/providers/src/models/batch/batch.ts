import { type LLMClient, type NameSetting, nameAsFlag, RefuteError } from '@refute/core';
import type { Provider, ProviderSettings } from '../common/provider.js';
import { cacheKey, type ReplyCache, type ReplySource } from '../wrappers/cache.js';
import { BatchRequests } from './batch-requests.js';
import { readBatchResults } from './batch-results.js';

interface BatchOptions extends Pick<ProviderSettings, 'onNotice' | 'nameSetting' | 'maxOutputTokens'> {
  batchIn?: string;
  batchOut?: string;
}

/** One round of a run through batch files: results in, and the calls that are still missing out. */
export class Batch {
  readonly #requests: BatchRequests | undefined;
  readonly #options: BatchOptions;

  private constructor(requests: BatchRequests | undefined, options: BatchOptions) {
    this.#requests = requests;
    this.#options = options;
  }

  static async open(cache: ReplyCache, options: BatchOptions): Promise<Batch> {
    const { batchIn, batchOut, onNotice } = options;
    const requests = batchOut ? await BatchRequests.open(batchOut, batchIn) : undefined;
    if (batchIn) {
      const summary = await readBatchResults(batchIn, cache);
      onNotice?.(summary);
    }
    return new Batch(requests, options);
  }

  /** What answers a model's calls when the cache cannot. */
  async clientFor(
    provider: Provider,
    source: ReplySource,
    connect: () => Promise<LLMClient>,
  ): Promise<LLMClient> {
    const requests = this.#requests;
    if (!requests) return connect().catch(pendingWithoutKey);
    if (!provider.batchable) {
      const cure = 'Name an openai: model, or one without a prefix, as vLLM knows it.';
      throw new RefuteError('input', `${source.name} cannot be asked through an OpenAI batch file. ${cure}`);
    }
    // One error for all: 50,000 stack traces take seconds to make.
    const { nameSetting = nameAsFlag, maxOutputTokens } = this.#options;
    const pending = new RefuteError(
      'pending',
      `Pending in the batch file. Run the batch, then pass its results to ${nameSetting('batchIn')}.`,
      { setting: 'batchIn' },
    );
    return {
      async complete(request) {
        requests.add(cacheKey(source, request), { ...request, model: source.model }, maxOutputTokens);
        throw pending;
      },
    };
  }

  async close(): Promise<void> {
    const summary = await this.#requests?.write(this.#options.nameSetting);
    if (summary) this.#options.onNotice?.(summary);
  }
}

/** Results can be read with no key, since they may answer every call. */
function pendingWithoutKey(thrown: unknown): LLMClient {
  if (!(thrown instanceof RefuteError) || thrown.code !== 'auth') throw thrown;
  const word = (name: NameSetting): string =>
    `Pending: the batch results hold no reply to this call. Add ${name('batchOut', 'FILE')} for another round, or make the call now. ${thrown.messageFor(name)}`;
  return { complete: () => Promise.reject(new RefuteError('pending', word, { setting: 'batchOut' })) };
}
