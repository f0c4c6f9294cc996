import {
  count,
  estimateTokens,
  type LLMClient,
  type LLMReply,
  type LLMRequest,
  RefuteError,
  toRefuteError,
} from '@refute/core';
import { DEFAULT_OUTPUT_TOKENS } from '../common/output-tokens.js';
import { unlessAborted } from '../common/waiting.js';

/** A call starts only with room for a reply this long, or as long as the longest so far. */
const SHORT_REPLY = 256;

/** Tokens for a whole run. Each call reserves its share first, so calls in flight cannot overspend together. */
export class Budget {
  readonly #limit: number;
  /** What a call in flight holds back for its reply. */
  readonly #outputCap: number;
  readonly #inFlight = new Set<Promise<void>>();
  #spent = 0;
  #reserved = 0;
  #longestReply = SHORT_REPLY;
  /** Prompt tokens so far, as estimated and as the providers counted them. */
  #estimated = 0;
  #counted = 0;

  constructor(limit: number, outputCap: number = DEFAULT_OUTPUT_TOKENS) {
    if (!(limit >= 0))
      throw new RefuteError('input', 'The budget is a number of tokens, such as 200000.', {
        setting: 'budget',
      });
    this.#limit = limit;
    this.#outputCap = outputCap;
  }

  wrap(client: LLMClient): LLMClient {
    return { complete: (request) => this.#complete(client, request) };
  }

  async #complete(client: LLMClient, request: LLMRequest): Promise<LLMReply> {
    const estimate = estimateTokens(request.messages, request.model);
    const prompt = (): number => Math.ceil(estimate * Math.max(1, this.#counted / (this.#estimated || 1)));
    while (this.#spent + this.#reserved + prompt() + this.#longestReply > this.#limit) {
      // Calls in flight mostly spend less than they hold, so only an idle budget can refuse.
      if (this.#inFlight.size === 0) throw this.#refusal(prompt() + this.#longestReply);
      await unlessAborted(() => Promise.race(this.#inFlight), request.signal);
    }
    const held = prompt() + Math.max(this.#outputCap, this.#longestReply);
    this.#reserved += held;
    const reply = client.complete(request);
    const settled: Promise<void> = reply
      .then(
        ({ text, usage }) =>
          this.#charge(
            estimate,
            usage?.promptTokens || estimate,
            usage?.completionTokens || Math.ceil(text.length / 4),
          ),
        (thrown) => {
          const usage = toRefuteError(thrown).usage;
          if (usage) this.#charge(estimate, usage.promptTokens, usage.completionTokens);
        },
      )
      .then(() => {
        this.#reserved -= held;
        this.#inFlight.delete(settled);
      });
    this.#inFlight.add(settled);
    return reply;
  }

  #charge(estimate: number, promptTokens: number, completionTokens: number): void {
    this.#spent += promptTokens + completionTokens;
    this.#estimated += estimate;
    this.#counted += promptTokens;
    this.#longestReply = Math.max(this.#longestReply, completionTokens);
  }

  #refusal(needed: number): RefuteError {
    const left = Math.max(0, this.#limit - this.#spent);
    return new RefuteError(
      'budget',
      (name) =>
        `The budget of ${count(this.#limit, 'token')} has ${count(left, 'token')} left, and this call needs about ${count(needed, 'token')}. Raise ${name('budget')}.`,
      { setting: 'budget' },
    );
  }
}
