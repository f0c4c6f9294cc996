import type { LLMClient, LLMReply, LLMRequest } from './client.js';
import { estimateTokens } from './estimate-tokens.js';

/** Text is sent as it is, an error is thrown, and any other object is sent as JSON. */
export type MockAnswer = string | Error | object;
export type MockScript = (request: LLMRequest, index: number) => MockAnswer | Promise<MockAnswer>;

/** A scripted model for tests. It says nothing about how well a real one judges. */
export class MockClient implements LLMClient {
  /** Every request received, in order. */
  readonly calls: LLMRequest[] = [];
  readonly #script: MockScript;

  /** Takes a function of the request, a list of answers to give in turn, or one answer for every call. */
  constructor(script: MockScript | readonly MockAnswer[] | MockAnswer) {
    if (typeof script === 'function') this.#script = script as MockScript;
    else if (Array.isArray(script)) {
      this.#script = (_, index) =>
        script[index] ?? new Error(`MockClient has no answer for call ${index + 1}.`);
    } else this.#script = () => script;
  }

  async complete(request: LLMRequest): Promise<LLMReply> {
    const answer = await this.#script(request, this.calls.push(request) - 1);
    if (answer instanceof Error) throw answer;
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    request.onText?.(text);
    const usage = {
      promptTokens: estimateTokens(request.messages),
      completionTokens: Math.ceil(text.length / 4),
    };
    return { text, usage };
  }
}
