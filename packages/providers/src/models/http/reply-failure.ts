import { count, estimateTokens, type LLMRequest, type NameSetting, RefuteError } from '@refute/core';
import type { Capabilities } from './capabilities.js';
import { type Endpoint, quoteServer } from './endpoint.js';
import { contextCure } from './explain-http-error.js';
import { promptWasCut } from './prompt-was-cut.js';
import type { Completion } from './read-response.js';

interface Attempt {
  endpoint: Endpoint;
  request: LLMRequest;
  sent: Capabilities;
  /** What a second attempt would be sent with. */
  next: Capabilities;
}

/** Why a completion is no reply, if it is none. */
export function replyFailure(
  { text, end, refusal, usage }: Completion,
  attempt: Attempt,
): RefuteError | undefined {
  const { endpoint, request, sent, next } = attempt;
  const { model, messages } = request;
  const unusable = (message: string, retryable: boolean): RefuteError =>
    new RefuteError('reply', message, { usage, retryable });
  const tooLong = (word: (setting: string) => string): RefuteError =>
    new RefuteError('context', (name) => word(name('maxDiffBytes')), { usage, setting: 'maxDiffBytes' });

  if (refusal || end === 'refusal') {
    const reason = quoteServer(refusal || 'content filter', endpoint);
    return unusable(`${model} declined to answer (${reason}). Try another model.`, false);
  }
  if (usage && promptWasCut(messages, usage.promptTokens)) {
    const cause = `${endpoint.label} cut the prompt: ${model} read ${count(usage.promptTokens, 'token')} of about ${count(estimateTokens(messages), 'token')}.`;
    const cure = `Raise the server's context (Ollama: OLLAMA_CONTEXT_LENGTH, or name the model ollama:${model}; llama-server: its ctx-size)`;
    return tooLong((setting) => `${cause} ${cure}, or lower ${setting}.`);
  }

  // A server whose context is chosen says "length" too when that fills before the cap is reached.
  const filledContext = sent.context && end === 'length' && (usage?.completionTokens ?? 0) < sent.cap;
  const contextGrew = (next.context?.size ?? 0) > (sent.context?.size ?? 0);
  if (end === 'context' || (filledContext && !contextGrew)) {
    return tooLong((setting) => `${model} ran out of context. ${contextCure(setting)}`);
  }
  if (end === 'length') {
    const word = (name: NameSetting): string =>
      `The output budget of ${model} ran out before its reply was finished (finish reason "length", with a cap of ${count(sent.cap, 'token')}). Raise ${name('maxOutputTokens')} if the server allows more, or use a model that thinks less.`;
    const retryable = next.cap > sent.cap || contextGrew;
    return new RefuteError('reply', word, { usage, retryable, setting: 'maxOutputTokens' });
  }
  if (end === 'off-schema') {
    return unusable(
      `${model} could not keep to the schema (schema_enforcement_failed). Run again, or try another model.`,
      true,
    );
  }
  return text.trim() ? undefined : unusable(`${model} gave an empty reply. Try another model.`, true);
}
