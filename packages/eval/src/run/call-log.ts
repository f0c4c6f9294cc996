import {
  addUsage,
  estimateTokens,
  type LLMClient,
  type LLMRequest,
  type Message,
  NO_USAGE,
} from '@refute/core';
import { fingerprint } from '../fingerprint.js';
import { appendEntry, readLog } from './log-file.js';
import { type Call, callSchema } from './run-format.js';

const keyOf = ({ model, schema }: LLMRequest, messages: Message[]): string =>
  fingerprint([model, schema.name, messages.map(({ role, content }) => [role, content])]);

/**
 * Answers each distinct request once, whichever arm asks and however often the run is resumed.
 * Unlike the reply cache it keeps what a reply cost, and shares failures between the arms of one sitting.
 */
export class CallLog {
  readonly #path: string;
  readonly #client: LLMClient;
  readonly #calls = new Map<string, Promise<Call>>();

  private constructor(path: string, client: LLMClient) {
    this.#path = path;
    this.#client = client;
  }

  static async open(path: string, client: LLMClient): Promise<CallLog> {
    const log = new CallLog(path, client);
    const repaired = new Set<string | undefined>();
    // An unusable reply is a failed call, to be asked again, unless the turn after it mended it.
    for (const call of (await readLog(path, callSchema)).reverse()) {
      if (log.#calls.has(call.key) || !(call.usable || repaired.has(call.key))) continue;
      log.#calls.set(call.key, Promise.resolve(call));
      repaired.add(call.follows);
    }
    return log;
  }

  answer(request: LLMRequest): Promise<Call> {
    const key = keyOf(request, request.messages);
    const call = this.#calls.get(key) ?? this.#ask(key, request);
    this.#calls.set(key, call);
    return call;
  }

  async #ask(key: string, request: LLMRequest): Promise<Call> {
    const { model, messages, accepts } = request;
    const start = performance.now();
    const { text, usage } = await this.#client.complete(request);
    const estimated = !usage?.promptTokens;
    const estimate = { promptTokens: estimateTokens(messages), completionTokens: Math.ceil(text.length / 4) };
    const call: Call = {
      key,
      ...(messages.length > 2 && { follows: keyOf(request, messages.slice(0, -2)) }),
      model,
      text,
      usable: (await accepts?.(text)) ?? true,
      usage: addUsage(NO_USAGE, estimated ? estimate : usage),
      estimated,
      ms: usage?.calls === 0 ? null : Math.round(performance.now() - start),
    };
    appendEntry(this.#path, call);
    return call;
  }
}
