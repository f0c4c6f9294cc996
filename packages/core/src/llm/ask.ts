import { RefuteError } from '../errors.js';
import { clip } from '../text.js';
import type { LLMClient, LLMRequest, Message } from './client.js';
import { parseReply, unusable } from './parse-reply.js';
import type { ReplyFormat } from './schema.js';

const MAX_ECHOED_REPLY = 4000;

export interface Question<T> extends Pick<LLMRequest, 'model' | 'messages' | 'sharedChars' | 'signal'> {
  format: ReplyFormat<T>;
  /** A further test of a well-formed answer, which may correct it. It asks for the repair by throwing. */
  check?: (answer: T, isLastTry: boolean) => Promise<T>;
}

const isComplaint = (error: unknown): error is RefuteError =>
  error instanceof RefuteError && error.code === 'reply';

/** The one way to ask a model: a prompt and a schema in, a typed value out, with one turn to repair it. */
export async function ask<T>(client: LLMClient, { format, check, ...request }: Question<T>): Promise<T> {
  const schema = { name: format.name, schema: format.schema };
  const accepts = (text: string): boolean => {
    try {
      parseReply(text, format);
      return true;
    } catch {
      return false;
    }
  };
  const send = async (messages: Message[]): Promise<string> =>
    (await client.complete({ ...request, messages, schema, accepts })).text ?? '';
  const read = async (text: string, isLastTry: boolean): Promise<T> => {
    const answer = parseReply(text, format);
    return check ? check(answer, isLastTry) : answer;
  };

  const first = await send(request.messages);
  let complaint: string;
  try {
    return await read(first, false);
  } catch (error) {
    if (!isComplaint(error)) throw error;
    complaint = error.message;
  }

  const second = await send([
    ...request.messages,
    { role: 'assistant', content: clip(first.trim(), MAX_ECHOED_REPLY) || '(empty)' },
    { role: 'user', content: `That cannot be used: ${complaint}. Reply again, with the JSON object alone.` },
  ]);
  try {
    return await read(second, true);
  } catch (error) {
    throw isComplaint(error) ? unusable(`No usable answer after one repair: ${error.message}.`) : error;
  }
}
