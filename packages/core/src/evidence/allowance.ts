/** How far one conversation may dig, where the default of a few turns is not enough. */
export interface Allowance {
  /** How many times results are sent back. */
  turns: number;
  lookupsATurn: number;
  linesARead: number;
  /** The most that one prompt may hold. */
  contextTokens?: number;
  /** What this conversation may still spend, prompts and replies together. */
  tokensLeft?: () => number;
}

/** A reply's look-ups are read up to here, so that a model can be told of those past its allowance. */
export const MAX_LOOKUPS_READ = 64;

/** Room for a reply, and for the error in an estimate. */
const MARGIN_TOKENS = 1500;

/** Whether prompts of this size can be sent `calls` more times. */
export function hasRoom(allowance: Allowance | undefined, promptTokens: number, calls: number): boolean {
  const { contextTokens = Number.POSITIVE_INFINITY, tokensLeft } = allowance ?? {};
  const fits = promptTokens * 1.3 + MARGIN_TOKENS * calls <= contextTokens;
  return fits && (promptTokens + MARGIN_TOKENS) * calls <= (tokensLeft?.() ?? Number.POSITIVE_INFINITY);
}
