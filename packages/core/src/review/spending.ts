import { nameAsFlag, RefuteError } from '../errors.js';
import type { Allowance } from '../evidence/allowance.js';
import type { LLMClient } from '../llm/client.js';
import { estimateTokens } from '../llm/estimate-tokens.js';
import { count } from '../text.js';
import type { ReviewOptions } from './review-options.js';

const DEFAULT_TURNS = 12;
const LOOKUPS_A_TURN = 12;
/** Look-ups are most of a review's tokens, and most reads are for one function. */
const LINES_A_READ = 120;
/** An objection that nobody examines is worth little. */
const EXAMINERS_SHARE = 0.25;

/** Divides a review's budget: the refuters leave a share, and conversations under way split what is left. */
export class Spending {
  readonly #options: ReviewOptions;
  #spent = 0;
  #isHunting = true;
  #conversations = 0;

  constructor(options: ReviewOptions) {
    this.#options = options;
  }

  get #left(): number {
    const { budgetTokens = Number.POSITIVE_INFINITY } = this.#options;
    return budgetTokens * (this.#isHunting ? 1 - EXAMINERS_SHARE : 1) - this.#spent;
  }

  get allowance(): Allowance {
    const { maxTurns = DEFAULT_TURNS, contextTokens } = this.#options;
    const tokensLeft = (): number => this.#left / Math.max(1, this.#conversations);
    return {
      turns: maxTurns,
      lookupsATurn: LOOKUPS_A_TURN,
      linesARead: LINES_A_READ,
      contextTokens,
      tokensLeft,
    };
  }

  /** Gives the rest of the budget to the examiner. */
  endHunt(): void {
    this.#isHunting = false;
  }

  async during<T>(conversation: () => Promise<T>): Promise<T> {
    this.#conversations++;
    try {
      return await conversation();
    } finally {
      this.#conversations--;
    }
  }

  wrap(client: LLMClient): LLMClient {
    if (this.#options.budgetTokens === undefined) return client;
    return {
      complete: async (request) => {
        const estimate = estimateTokens(request.messages, request.model);
        if (estimate > this.#left) throw this.#refusal(estimate);
        this.#spent += estimate;
        let cost = 0;
        try {
          const reply = await client.complete(request);
          const {
            promptTokens = estimate,
            completionTokens = reply.text.length / 4,
            calls,
          } = reply.usage ?? {};
          cost = calls === 0 ? 0 : promptTokens + completionTokens;
          return reply;
        } finally {
          this.#spent += cost - estimate;
        }
      },
    };
  }

  #refusal(needed: number): RefuteError {
    const left = count(Math.max(0, Math.floor(this.#left)), 'token');
    const whose = this.#isHunting ? " for refuters, besides the examiner's share" : '';
    const { nameSetting = nameAsFlag } = this.#options;
    return new RefuteError(
      'budget',
      `The budget has ${left} left${whose}, and this call needs about ${count(needed, 'token')}. Raise ${nameSetting('budget')}.`,
      { setting: 'budget' },
    );
  }
}
