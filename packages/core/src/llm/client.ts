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

export interface LLMRequest {
  model: string;
  /** A system message, then user and assistant in turn. */
  messages: Message[];
  schema: { name: string; schema: JsonSchema };
  signal?: AbortSignal;
  /** Receives each new piece of the reply as it streams. A client may ignore it. */
  onText?: (text: string) => void;
  /** Called before a failed attempt is made again; text streamed so far is void. */
  onRetry?: (retry: { reason: string; waitMs: number }) => void;
  /** How many leading characters of the first user message other calls share: where a prefix cache ends. */
  sharedChars?: number;
  /** Whether a reply is usable, so that a cache can leave out those that are not. */
  accepts?: (text: string) => Promise<boolean>;
}

/** What one reply cost. `promptTokens` includes `cachedTokens`. */
export interface ReplyUsage {
  promptTokens: number;
  completionTokens: number;
  cachedTokens?: number;
  costUsd?: number;
  /** Requests that reached a model: 1 unless given, and 0 for a reply from a cache. */
  calls?: number;
}

export interface LLMReply {
  text: string;
  usage?: ReplyUsage;
}

/** All that refute needs of a model. Throw a `RefuteError` to say what kind of failure it was. */
export interface LLMClient {
  complete(request: LLMRequest): Promise<LLMReply>;
}
