import type { LLMRequest, ReplyUsage } from '@refute/core';
import type { Capabilities, CapName } from './capabilities.js';

/** What a whole reply, or one event of a streamed reply, says. */
export interface ReplyChunk {
  text?: string | undefined;
  /** The model's thinking. It is never an answer: it may hold a draft of another verdict. */
  reasoning?: string | undefined;
  /** Why the model stopped. */
  end?: 'done' | 'length' | 'refusal' | 'context' | 'off-schema' | undefined;
  /** The model's or the provider's reason for a refusal. */
  refusal?: string | undefined;
  usage?: Partial<ReplyUsage> | undefined;
  /** An error in the provider's own shape, although the status was 200. */
  error?: unknown;
}

/** One wire format. Timeouts, errors, refused parameters and checks on a reply are the same for all. */
export interface Dialect {
  /** Follows the base URL. */
  path: string;
  /** Whether the base URL usually ends in a version, such as `/v1`. */
  followsVersion?: boolean;
  capName: CapName;
  body(request: LLMRequest, capabilities: Capabilities, stream: boolean): object;
  /** Gives nothing for JSON that is no part of a reply. */
  read(json: unknown): ReplyChunk | undefined;
}
