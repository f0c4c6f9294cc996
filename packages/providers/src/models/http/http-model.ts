import { count, estimateTokens, type LLMReply, type LLMRequest, RefuteError } from '@refute/core';
import type { ModelConnection, ProviderSettings } from '../provider.js';
import type { LeadRequest } from '../wrappers/lead-call.js';
import { Complaint } from './complaint.js';
import type { Dialect } from './dialect.js';
import { type Endpoint, quoteServer, withoutKey } from './endpoint.js';
import { CONTEXT_CURE, explainComplaint } from './explain-complaint.js';
import { promptWasCut } from './prompt-was-cut.js';
import { type Completion, readResponse } from './read-response.js';
import { concede, firstTerms, type Terms } from './terms.js';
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
  let terms = firstTerms(dialect.capName);

  async function complete(request: LeadRequest): Promise<LLMReply> {
    for (;;) {
      const sent = terms;
      const stream = Boolean(request.onText ?? request.onBegin) && !sent.dropped.includes('stream');
      const result = await transport.exchange({
        path: dialect.path,
        body: dialect.body({ ...request, model }, sent, stream),
        signal: request.signal,
        read: (response) => readResponse(response, dialect, request),
      });
      if (!(result instanceof Complaint)) return toReply(result, request, sent);
      const conceded = concede(sent, result);
      if (!conceded) throw explainComplaint(result, endpoint, model);
      // Calls in flight meet the same refusal: only the first to hear it takes a step.
      if (terms === sent) terms = conceded;
    }
  }

  function toReply(
    { text, end, refusal, usage }: Completion,
    { messages }: LLMRequest,
    sent: Terms,
  ): LLMReply {
    if (refusal || end === 'refusal') {
      const reason = quoteServer(refusal || 'content filter', endpoint);
      throw new RefuteError('reply', `${model} declined to answer (${reason}). Try another model.`, {
        usage,
      });
    }
    if (end === 'context') {
      throw new RefuteError('context', `${model} ran out of context. ${CONTEXT_CURE}`, { usage });
    }
    if (usage && promptWasCut(messages, usage.promptTokens)) {
      const cause = `${endpoint.label} cut the prompt: ${model} read ${count(usage.promptTokens, 'token')} of about ${count(estimateTokens(messages), 'token')}.`;
      const cure = `Raise the server's context (Ollama: OLLAMA_CONTEXT_LENGTH, or name the model ollama:${model}; llama-server: --ctx-size), or lower --max-diff-bytes.`;
      throw new RefuteError('context', `${cause} ${cure}`, { usage });
    }
    if (end === 'length') {
      if (terms.cap < terms.ceiling) terms = { ...terms, cap: terms.ceiling };
      const message = `The output budget of ${model} ran out before its reply was finished (finish reason "length"). Use a model that thinks less, or has a larger context.`;
      throw new RefuteError('reply', message, { usage, retryable: terms.cap > sent.cap });
    }
    if (!text.trim())
      throw new RefuteError('reply', `${model} gave an empty reply. Try another model.`, {
        usage,
        retryable: true,
      });
    return { text: withoutKey(text, endpoint), ...(usage && { usage }) };
  }

  return { ...traits, complete, close: () => transport.close() };
}
