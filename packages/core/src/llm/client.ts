import type { ReplyUsage } from '../usage.js';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** The subset of JSON Schema that every provider takes. A nullable object is `anyOf: [object, null]`. */
export interface JsonSchema {
  type?: 'object' | 'array' | 'string' | 'number' | 'integer' | 'boolean' | 'null';
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: false;
  items?: JsonSchema;
  enum?: readonly string[];
  anyOf?: JsonSchema[];
}

/** Who a call is made as. `target` and `role` together identify it within a run. */
export interface Speaker {
  /** The index of the target. A conversation about several findings carries that of the first. */
  target: number;
  /** A lens id, `examiner`, or another role of the protocol. */
  role: string;
  model: string;
}

export interface LLMRequest {
  model: string;
  /** A system message, then user and assistant in turn. */
  messages: Message[];
  schema: { name: string; schema: JsonSchema };
  /** Who asks. It is for wrappers and logs, and is sent to no model. */
  speaker?: Speaker;
  signal?: AbortSignal;
  /** Receives each new piece of the reply as it streams. A client may ignore it. */
  onText?: (text: string) => void;
  /** Called before a failed attempt is made again; text streamed so far is void. */
  onRetry?: (retry: { reason: string; waitMs: number }) => void;
  /** How many leading characters of the first user message other calls share: where a prefix cache ends. */
  sharedChars?: number;
  /** Set when no look-up would be served, so that a client with a grammar can rule them out. */
  isLastTurn?: boolean;
  /** Whether a reply is usable, so that a cache can leave out those that are not. */
  accepts?: (text: string) => Promise<boolean>;
}

export interface LLMReply {
  text: string;
  usage?: ReplyUsage;
}

/** All that refute needs of a model. Throw a `RefuteError` to say what kind of failure it was. */
export interface LLMClient {
  complete(request: LLMRequest): Promise<LLMReply>;
}
