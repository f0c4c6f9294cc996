import {
  addUsage,
  type LLMClient,
  type LLMReply,
  type LLMRequest,
  NO_USAGE,
  toRefuteError,
  type Usage,
} from '@refute/core';
import { connectEndpoint, defaultEndpoint, defaultModelAt } from '../default-endpoint.js';
import type { ProviderSettings } from '../provider.js';
import { withLeadCall } from '../wrappers/lead-call.js';
import { type Pace, withRetry } from '../wrappers/retry.js';
import { type Endpoint, variable } from './endpoint.js';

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
  readonly #pace: Pace = { pausedUntil: 0 };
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
    const client = withLeadCall(await connectEndpoint(this.#endpoint, model, this.#settings));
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
    return withRetry({ complete }, this.#pace);
  }
}
