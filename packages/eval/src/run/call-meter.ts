import { addUsage, type LLMClient, type LLMReply, type LLMRequest, NO_USAGE } from '@refute/core';
import { sum } from '../statistics/summaries.js';
import type { CallLog } from './call-log.js';
import type { Call, Result } from './run-format.js';

const CHARACTERS_A_TOKEN = 4;
/** Those who answer in these run side by side. The rest follow them, in turn. */
const REFUTER_SCHEMAS = ['verdict', 'objections'];

function sharedLength(a: string, b: string): number {
  if (b.startsWith(a)) return a.length;
  let length = 0;
  while (length < b.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

/** The client of one arm on one item. It counts what that arm would have cost alone. */
export class CallMeter implements LLMClient {
  readonly #log: Pick<CallLog, 'answer'>;
  readonly #calls: Array<Call & { refuter: string | undefined }> = [];
  /** The prompts so far, less those that a later one continues. */
  #prompts: string[] = [];
  #freshCharacters = 0;

  constructor(log: Pick<CallLog, 'answer'>) {
    this.#log = log;
  }

  async complete(request: LLMRequest): Promise<LLMReply> {
    const call = await this.#log.answer(request);
    const isRefuter = REFUTER_SCHEMAS.includes(request.schema.name);
    this.#calls.push({ ...call, refuter: isRefuter ? JSON.stringify(request.speaker) : undefined });

    const prompt = request.messages.map(({ content }) => content).join('');
    const repeated = Math.max(0, ...this.#prompts.map((earlier) => sharedLength(earlier, prompt)));
    this.#prompts = [...this.#prompts.filter((earlier) => !prompt.startsWith(earlier)), prompt];
    this.#freshCharacters += prompt.length - repeated + call.text.length;
    return { text: call.text };
  }

  /** The replies, and what each prompt holds past its longest prefix in common with an earlier one. */
  get freshTokens(): number {
    return Math.ceil(this.#freshCharacters / CHARACTERS_A_TOKEN);
  }

  cost(concurrency: number): Pick<Result, 'usage' | 'estimated' | 'latencyMs'> {
    return {
      usage: this.#calls.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
      estimated: this.#calls.some(({ estimated }) => estimated),
      latencyMs: this.#latency(concurrency),
    };
  }

  /** From the calls' own times, since a shared or resumed call answers at once. */
  #latency(concurrency: number): number | null {
    if (this.#calls.length === 0 || this.#calls.some(({ ms }) => ms === null)) return null;
    const timeOf = (who: string | undefined): number =>
      sum(this.#calls.map(({ refuter, ms }) => (refuter === who ? (ms ?? 0) : 0)));
    const refuters = [...new Set(this.#calls.flatMap(({ refuter }) => refuter ?? []))].map(timeOf);
    return Math.round(Math.max(...refuters, sum(refuters) / concurrency) + timeOf(undefined));
  }
}
