import { OVERFLOW } from './explain-http-error.js';
import type { HttpError } from './http-error.js';

const FIRST_CAP = 8192;
const LARGEST_CAP = 32_768;
const SMALLEST_CAP = 256;

export type CapName = 'max_tokens' | 'max_completion_tokens';

/** What one model accepts, as learned from its refusals. No list of model names stands behind it. */
export interface Capabilities {
  readonly format: 'json_schema' | 'json_object' | 'none';
  /** Output tokens to allow, thinking included. */
  readonly cap: number;
  /** The most that `cap` may grow to. */
  readonly ceiling: number;
  /** The names for the cap that are yet to be refused. The first is sent. */
  readonly capNames: readonly CapName[];
  /** Parts of a request that it works without. */
  readonly dropped: readonly Extra[];
}

// The first that a refusal names is dropped, so `stream_options` comes before `stream`.
const EXTRAS = {
  stream_options: /stream_options|include_usage/,
  stream: /\bstream(ing)?\b/i,
  cache_marks: /cache_control|prompt_cache|\bcontent\b.{0,60}\bstring\b/,
  plugins: /\bplugins\b/,
};
type Extra = keyof typeof EXTRAS;

const FORMAT =
  /response.format|output_config|json.(schema|object|mode)|structured.output|\bformat\b|schema|grammar/i;
const CAP = /max_(completion_|output_|new_)?tokens|maxOutputTokens/i;
const TOO_LARGE = /too (large|big|high)|at most|less than|maximum|exceed|range|between|[<>]/i;

export function assumedCapabilities(capName: CapName): Capabilities {
  const other = capName === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens';
  return {
    format: 'json_schema',
    cap: FIRST_CAP,
    ceiling: LARGEST_CAP,
    capNames: [capName, other],
    dropped: [],
  };
}

/** Capabilities that avoid what was refused, or nothing if the error is of another kind. Each gives something up for good. */
export function adaptTo(sent: Capabilities, { status, message, tags }: HttpError): Capabilities | undefined {
  const words = `${message} ${tags}`;
  // Some servers report a field that they do not know as their own failure.
  const invalid = status === 400 || status === 422;
  if (!invalid && !((status === 500 || status === 501) && /response_format/.test(words))) return undefined;

  if (OVERFLOW.test(words)) {
    // A small context may hold the prompt but not the cap too. Without one, the reply gets what is left.
    const capCounted = CAP.test(words) || message.includes(String(sent.cap));
    return capCounted && sent.capNames.length > 0 ? { ...sent, capNames: [] } : undefined;
  }
  if (CAP.test(words) && sent.capNames.length > 0) {
    if (!TOO_LARGE.test(message)) return { ...sent, capNames: sent.capNames.slice(1) };
    const cap = limitIn(message, sent.cap) ?? Math.floor(sent.cap / 2);
    return cap < SMALLEST_CAP ? undefined : { ...sent, cap, ceiling: cap };
  }
  const extra = (Object.keys(EXTRAS) as Extra[]).find(
    (name) => !sent.dropped.includes(name) && EXTRAS[name].test(words),
  );
  if (extra) return { ...sent, dropped: [...sent.dropped, extra] };
  if (FORMAT.test(words) && sent.format !== 'none') {
    return { ...sent, format: sent.format === 'json_schema' ? 'json_object' : 'none' };
  }
  return undefined;
}

/** "max_tokens is too large: 8192. This model supports at most 4096 completion tokens" gives 4096. */
function limitIn(message: string, refused: number): number | undefined {
  const figures = (message.match(/(?<![\w.-])\d[\d,]*/g) ?? []).map((digits) =>
    Number(digits.replaceAll(',', '')),
  );
  return figures
    .filter((figure) => figure >= SMALLEST_CAP && figure < refused)
    .sort((a, b) => b - a)
    .at(0);
}
