export const CONFIDENCE = 0.95;

/** The fewest sound items among which no false alarm at all shows that the budget holds. */
export function soundItemsNeeded(budget: number): number {
  return Math.ceil(Math.log(1 - CONFIDENCE) / Math.log1p(-budget));
}

/** The most false alarms among `sound` items that a rate of `budget` would give at most 5% of the time. */
export function alarmsAllowed(sound: number, budget: number): number {
  // In logarithms, as the first terms of a large binomial underflow.
  let logTerm = sound * Math.log1p(-budget);
  let tail = 0;
  for (let alarms = 0; ; alarms++) {
    tail += Math.exp(logTerm);
    if (tail > 1 - CONFIDENCE) return alarms - 1;
    logTerm += Math.log(((sound - alarms) / (alarms + 1)) * (budget / (1 - budget)));
  }
}

/** The lowest threshold that no more of these sound items' scores exceed than the budget allows. */
export function boundedThreshold(scores: readonly number[], budget: number): number {
  return scores.toSorted((a, b) => b - a)[alarmsAllowed(scores.length, budget)] ?? Infinity;
}
