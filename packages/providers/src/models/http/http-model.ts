import { count, estimateTokens, type LLMReply, type LLMRequest, RefuteError } from '@refute/core';
import type { ConnectionRequest, ModelConnection, ProviderSettings } from '../common/provider.js';
import { redactKeys } from '../common/redact-keys.js';
import { adaptTo, assumedCapabilities, type Capabilities } from './capabilities.js';
import type { Dialect } from './dialect.js';
import { type Endpoint, quoteServer } from './endpoint.js';
import { contextCure, explainHttpError } from './explain-http-error.js';
import { HttpError } from './http-error.js';
import { promptWasCut } from './prompt-was-cut.js';
import { type Completion, readResponse } from './read-response.js';
import { Transport } from './transport.js';

export interface HttpModelOptions extends Pick<ModelConnection, 'contextTokens' | 'cachesOnceBegun'> {
  model: string;
  endpoint: Endpoint;
  dialect: Dialect;
  settings: ProviderSettings;
}

/** One model behind HTTP. A request is made again only without a parameter that the server refused. */
export function httpModel({
  model,
  endpoint,
  dialect,
  settings,
  ...traits
}: HttpModelOptions): ModelConnection {
  const transport = new Transport(endpoint, settings);
  let capabilities = assumedCapabilities(dialect.capName);

  async function complete(request: ConnectionRequest): Promise<LLMReply> {
    for (;;) {
      const sent = capabilities;
      const stream = Boolean(request.onText ?? request.onBegin) && !sent.dropped.includes('stream');
      const result = await transport.exchange({
        path: dialect.path,
        body: dialect.body({ ...request, model }, sent, stream),
        signal: request.signal,
        read: (response) => readResponse(response, dialect, request),
      });
      if (!(result instanceof HttpError)) return toReply(result, request, sent);
      const adapted = adaptTo(sent, result);
      if (!adapted) throw explainHttpError(result, endpoint, model);
      // Calls in flight meet the same refusal: only the first to hear it takes a step.
      if (capabilities === sent) capabilities = adapted;
    }
  }

  function toReply(
    { text, end, refusal, usage }: Completion,
    { messages }: LLMRequest,
    sent: Capabilities,
  ): LLMReply {
    if (refusal || end === 'refusal') {
      const reason = quoteServer(refusal || 'content filter', endpoint);
      throw new RefuteError('reply', `${model} declined to answer (${reason}). Try another model.`, {
        usage,
      });
    }
    if (end === 'context') {
      throw new RefuteError('context', (name) => `${model} ran out of context. ${contextCure(name)}`, {
        usage,
        setting: 'maxDiffBytes',
      });
    }
    if (usage && promptWasCut(messages, usage.promptTokens)) {
      const cause = `${endpoint.label} cut the prompt: ${model} read ${count(usage.promptTokens, 'token')} of about ${count(estimateTokens(messages), 'token')}.`;
      const cure = `Raise the server's context (Ollama: OLLAMA_CONTEXT_LENGTH, or name the model ollama:${model}; llama-server: its ctx-size)`;
      throw new RefuteError('context', (name) => `${cause} ${cure}, or lower ${name('maxDiffBytes')}.`, {
        usage,
        setting: 'maxDiffBytes',
      });
    }
    if (end === 'length') {
      if (capabilities.cap < capabilities.ceiling)
        capabilities = { ...capabilities, cap: capabilities.ceiling };
      const message = `The output budget of ${model} ran out before its reply was finished (finish reason "length"). Use a model that thinks less, or has a larger context.`;
      throw new RefuteError('reply', message, { usage, retryable: capabilities.cap > sent.cap });
    }
    if (!text.trim())
      throw new RefuteError('reply', `${model} gave an empty reply. Try another model.`, {
        usage,
        retryable: true,
      });
    return { text: redactKeys(text, [endpoint.key]), ...(usage && { usage }) };
  }

  return { ...traits, complete, close: () => transport.close() };
}
