import {
  addUsage,
  type LLMClient,
  type LLMReply,
  type LLMRequest,
  NO_USAGE,
  toRefuteError,
  type Usage,
} from '@refute/core';
import type { ProviderSettings } from '../common/provider.js';
import { variable } from '../common/variable.js';
import type { Endpoint } from '../http/endpoint.js';
import { withCacheWarming } from '../wrappers/cache-warming.js';
import { type RateLimitPause, withRetry } from '../wrappers/retry.js';
import { connectEndpoint, defaultEndpoint, defaultModelAt } from './default-endpoint.js';

export interface OpenRouterOptions {
  /** Goes to `baseUrl`, or else to OpenRouter. */
  apiKey?: string | undefined;
  /** Any OpenAI-compatible server, such as `http://localhost:8080/v1`. It gets no key but `apiKey`. */
  baseUrl?: string | undefined;
  /** For one attempt, headers and body together. Five minutes unless given. */
  timeoutMs?: number | undefined;
}

/**
 * A client for OpenRouter or any OpenAI-compatible server, with retries. Without options it uses
 * `REFUTE_BASE_URL` and `REFUTE_API_KEY`, or else OpenRouter and `OPENROUTER_API_KEY`.
 */
export class OpenRouterClient implements LLMClient {
  readonly #endpoint: Endpoint;
  readonly #settings: ProviderSettings;
  readonly #models = new Map<string, Promise<LLMClient>>();
  readonly #pause: RateLimitPause = { pausedUntil: 0 };
  #usage = NO_USAGE;

  constructor({ timeoutMs, ...given }: OpenRouterOptions = {}) {
    this.#settings = { env: process.env, timeoutMs };
    this.#endpoint = defaultEndpoint(process.env, given);
  }

  /** What all its calls have cost so far, replies that had to be thrown away included. */
  get usage(): Usage {
    return this.#usage;
  }

  async complete(request: LLMRequest): Promise<LLMReply> {
    const model =
      request.model || variable(this.#settings.env, 'REFUTE_MODEL') || defaultModelAt(this.#endpoint);
    const client = this.#models.get(model) ?? this.#connect(model);
    this.#models.set(model, client);
    return (await client).complete(request);
  }

  async #connect(model: string): Promise<LLMClient> {
    const client = withCacheWarming(await connectEndpoint(this.#endpoint, model, this.#settings));
    const complete = async (request: LLMRequest): Promise<LLMReply> => {
      try {
        const reply = await client.complete(request);
        this.#usage = addUsage(this.#usage, reply.usage);
        return reply;
      } catch (thrown) {
        const billed = toRefuteError(thrown).usage;
        if (billed) this.#usage = addUsage(this.#usage, billed);
        throw thrown;
      }
    };
    return withRetry({ complete }, this.#pause);
  }
}
