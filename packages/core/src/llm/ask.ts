import { RefuteError } from '../errors.js';
import { clip } from '../text.js';
import type { LLMClient, LLMRequest, Message } from './client.js';
import { parseReply, unusable } from './parse-reply.js';
import type { ReplyFormat } from './schema.js';

const MAX_ECHOED_REPLY = 4000;

export interface Question<T>
  extends Pick<LLMRequest, 'model' | 'messages' | 'sharedChars' | 'signal' | 'isLastTurn'> {
  format: ReplyFormat<T>;
  /** A further test of a well-formed answer, which may correct it. It asks for the repair by throwing, and may run twice. */
  check?: (answer: T, isLastTry: boolean) => Promise<T>;
}

const isUnusable = (error: unknown): error is RefuteError =>
  error instanceof RefuteError && error.code === 'reply';

/** The one way to ask a model: a prompt and a schema in, a typed value out, with one turn to repair it. */
export async function ask<T>(client: LLMClient, { format, check, ...request }: Question<T>): Promise<T> {
  const schema = { name: format.name, schema: format.schema };
  const parse = async (text: string): Promise<T> => parseReply(text, format);
  const read = async (text: string, isLastTry: boolean): Promise<T> => {
    const answer = await parse(text);
    return check ? check(answer, isLastTry) : answer;
  };
  const send = async (messages: Message[], vet: (text: string) => Promise<T>): Promise<string> => {
    const accepts = (text: string): Promise<boolean> =>
      vet(text).then(
        () => true,
        () => false,
      );
    return (await client.complete({ ...request, messages, schema, accepts })).text ?? '';
  };

  // A first reply that only fails `check` is worth keeping: the repair that follows quotes it.
  const first = await send(request.messages, parse);
  let problem: string;
  try {
    return await read(first, false);
  } catch (error) {
    if (!isUnusable(error)) throw error;
    problem = error.message;
  }

  const repair: Message[] = [
    ...request.messages,
    { role: 'assistant', content: clip(first.trim(), MAX_ECHOED_REPLY) || '(empty)' },
    { role: 'user', content: `That cannot be used: ${problem}. Reply again, with the JSON object alone.` },
  ];
  const second = await send(repair, (text) => read(text, true));
  try {
    return await read(second, true);
  } catch (error) {
    throw isUnusable(error) ? unusable(`No usable answer after one repair: ${error.message}.`) : error;
  }
}
