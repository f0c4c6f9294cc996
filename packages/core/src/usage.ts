/** What one reply cost. `promptTokens` includes `cachedTokens`. */
export interface ReplyUsage {
  promptTokens: number;
  completionTokens: number;
  cachedTokens?: number;
  costUsd?: number;
  /** Requests that reached a model: 1 unless given, and 0 for a reply from a cache. */
  calls?: number;
}

/** A running tally. `costUsd` appears only when providers report it. */
export interface Usage {
  calls: number;
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  costUsd?: number;
}

export const NO_USAGE: Usage = Object.freeze({
  calls: 0,
  promptTokens: 0,
  cachedTokens: 0,
  completionTokens: 0,
});

/** The tally after one more reply. */
export function addUsage(total: Usage, reply: ReplyUsage | undefined): Usage {
  const priced = total.costUsd !== undefined || reply?.costUsd !== undefined;
  return {
    calls: total.calls + (reply?.calls ?? 1),
    promptTokens: total.promptTokens + (reply?.promptTokens ?? 0),
    cachedTokens: total.cachedTokens + (reply?.cachedTokens ?? 0),
    completionTokens: total.completionTokens + (reply?.completionTokens ?? 0),
    ...(priced && { costUsd: (total.costUsd ?? 0) + (reply?.costUsd ?? 0) }),
  };
}
