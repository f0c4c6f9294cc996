import type { Lens } from '../lenses.js';
import { requireCount } from '../run/run.js';

/** What each lens follows in a change, in the order in which they are dealt. */
export const REVIEW_LENSES: readonly Lens[] = [
  {
    id: 'correctness',
    instruction:
      'Follow each changed path with a concrete input, to its end. Compare what comes out with what the old code gave, and with what the change is for. Question each value that is now fixed or defaulted: who needed another?',
  },
  {
    id: 'edgecases',
    instruction:
      'Try empty, null and missing values, boundaries, the paths of errors, a second call, another order of events, and two at once. Ask of each new dereference whether any caller or context can leave it null, and of each asynchronous call who waits for it.',
  },
  {
    id: 'security',
    instruction:
      'Follow untrusted data from where it enters to where it is used, and each check that guards access.',
  },
  {
    id: 'evidence',
    instruction:
      'Find what the new code assumes of the code and libraries that it calls, and of the data that it gets. Read them, and see whether it holds.',
  },
  {
    id: 'consistency',
    instruction:
      'Search for the callers and readers of what changed, and for twins that needed the same change and did not get it. Ask what each deleted line used to guarantee, and who relied on it.',
  },
  { id: 'feasibility', instruction: 'Look at cost, leaks, and limits at real sizes.' },
];

/** Each refuter's lenses. All are dealt, and none twice. */
export function dealLenses(lenses: readonly Lens[], refuters: number): Lens[][] {
  requireCount('number of refuters', refuters);
  requireCount('number of lenses', lenses.length);
  const hands = Math.min(refuters, lenses.length);
  return Array.from({ length: hands }, (_, hand) => lenses.filter((_lens, index) => index % hands === hand));
}
