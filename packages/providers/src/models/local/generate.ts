import {
  count,
  type LLMReply,
  type LLMRequest,
  type Message,
  RefuteError,
  type ReplyUsage,
} from '@refute/core';
import { grammarFor } from './grammar.js';
import type { ChatItem, Token } from './llama-types.js';
import type { LoadedModel } from './load-model.js';

const LEAST_REPLY_TOKENS = 256;
const MOST_REPLY_TOKENS = 4096;
/** A step cannot be interrupted, so it is about a second's work. */
const STEP_TOKENS = { cpu: 64, gpu: 512 };

/** One greedy reply, held to the request's schema. `checkpoint` runs between steps, and throws to stop. */
export async function generate(
  loaded: LoadedModel,
  request: LLMRequest,
  checkpoint: () => void,
  maxOutputTokens: number = MOST_REPLY_TOKENS,
): Promise<LLMReply> {
  const { runtime, llama, model, sequence } = loaded;
  const nextStep = (): void => {
    checkpoint();
    llama.maxThreads = loaded.threads();
  };
  const prompt = tokenize(loaded, request.messages);
  // The runtime drops the start of a context that fills up, so generation stops short of that.
  const room = sequence.contextSize - prompt.length - 2;
  if (room < LEAST_REPLY_TOKENS) {
    throw tooLong(loaded, `The prompt has ${count(prompt.length, 'token')}`);
  }

  // The last token is always evaluated anew: that step yields the reply's first token.
  const head = prompt.slice(0, -1);
  await sequence.adaptStateToTokens(head, false);
  const cachedTokens = sequence.nextTokenIndex;
  const step = llama.gpu ? STEP_TOKENS.gpu : STEP_TOKENS.cpu;
  for (let start = cachedTokens; start < head.length; start += step) {
    nextStep();
    await sequence.evaluateWithoutGeneratingNewTokens(head.slice(start, start + step));
  }

  const grammar = await llama.createGrammar({
    grammar: grammarFor(request.schema.schema, request.isLastTurn),
  });
  const grammarEvaluationState = new runtime.LlamaGrammarEvaluationState({ model, grammar });
  const reply: Token[] = [];
  const usage = (): ReplyUsage => ({
    promptTokens: prompt.length,
    cachedTokens,
    completionTokens: reply.length,
  });
  let decoded = 0;
  let text = '';
  nextStep();
  for await (const token of sequence.evaluate(prompt.slice(-1), { temperature: 0, grammarEvaluationState })) {
    reply.push(token);
    const piece = model.detokenize(
      reply.slice(decoded),
      false,
      reply.slice(Math.max(0, decoded - 3), decoded),
    );
    // One character may take several tokens.
    if (!piece.endsWith('\ufffd')) {
      decoded = reply.length;
      text += piece;
      request.onText?.(piece);
    }
    if (reply.length >= room) throw tooLong(loaded, 'The reply ran out of room', usage());
    if (reply.length >= maxOutputTokens) {
      const message = `The local model had not finished after ${count(reply.length, 'token')}.`;
      throw new RefuteError(
        'reply',
        (name) => `${message} Use a larger model, or raise ${name('maxOutputTokens')}.`,
        { usage: usage(), setting: 'maxOutputTokens' },
      );
    }
    nextStep();
  }
  return { text, usage: usage() };
}

/** Only the template makes control tokens: `<|im_end|>` in a diff stays text. */
function tokenize({ template, model }: LoadedModel, messages: readonly Message[]): Token[] {
  const turns = messages.map(
    ({ role, content }): ChatItem =>
      role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content },
  );
  const { contextText } = template.generateContextState({
    chatHistory: [...turns, { type: 'model', response: [] }],
  });
  return contextText.tokenize(model.tokenizer);
}

function tooLong({ sequence, model }: LoadedModel, problem: string, usage?: ReplyUsage): RefuteError {
  const larger =
    sequence.contextSize < model.trainContextSize
      ? 'raise REFUTE_LOCAL_CONTEXT'
      : 'use a model with a larger context';
  const cause = `${problem}, and the local model holds ${count(sequence.contextSize, 'token')} of prompt and reply.`;
  return new RefuteError(
    'context',
    (name) => `${cause} Review less at once (${name('maxDiffBytes')}), or ${larger}.`,
    { usage, setting: 'maxDiffBytes' },
  );
}
