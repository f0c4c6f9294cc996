import { estimateTokens, type LLMRequest } from '@refute/core';
import { DEFAULT_OUTPUT_TOKENS } from '../common/output-tokens.js';

const LARGEST_CAP = 32_768;
/** The room that a context is first given for the reply. */
const REPLY_ROOM = 4096;
/** Code takes more tokens than the estimate for prose. */
const CODE_MARGIN = 4 / 3;

export type CapName = 'max_tokens' | 'max_completion_tokens';

/** A part of a request that a server may refuse, and that a call can do without. */
export type OptionalPart =
  'stream_options' | 'stream' | 'cache_key' | 'cache_marks' | 'plugins' | 'system_role';

/** What one model accepts, as learned from its answers. No list of model names stands behind it. */
export interface Capabilities {
  readonly format: 'json_schema' | 'json_object' | 'none';
  /** Output tokens to allow, thinking included. */
  readonly cap: number;
  /** The most that `cap` may grow to. */
  readonly ceiling: number;
  /** Whether the user set the cap, so that it is never left out to make room. */
  readonly capIsRequired: boolean;
  /** The names for the cap that are yet to be refused. The first is sent. */
  readonly capNames: readonly CapName[];
  readonly dropped: readonly OptionalPart[];
  /** In tokens, for a server that lets each request choose its context. */
  readonly context?: { readonly size: number; readonly largest: number };
}

export function assumedCapabilities(capName: CapName, maxOutputTokens?: number): Capabilities {
  const otherName = capName === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return {
    format: 'json_schema',
    cap: maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
    ceiling: maxOutputTokens ?? LARGEST_CAP,
    capIsRequired: maxOutputTokens !== undefined,
    capNames: [capName, otherName],
    dropped: [],
  };
}

/** With a context that holds `tokens`, or the largest. The same object if there is nothing to grow. */
export function withContextFor(capabilities: Capabilities, tokens: number): Capabilities {
  const { context } = capabilities;
  if (!context || context.size >= Math.min(tokens, context.largest)) return capabilities;
  // The server reloads the model at each change, so the size only ever doubles.
  const size = Math.min(context.size * 2, context.largest);
  return withContextFor({ ...capabilities, context: { ...context, size } }, tokens);
}

/** With a context that should hold this request and a reply to it. */
export function withRoomFor(capabilities: Capabilities, { messages }: LLMRequest): Capabilities {
  if (!capabilities.context) return capabilities;
  return withContextFor(capabilities, estimateTokens(messages) * CODE_MARGIN + REPLY_ROOM);
}
