import type { Dismissal, Lens } from '@refute/core';
import type { HouseRules } from './house-rules.js';

/** What a repository adds to a review, beside its config. */
export interface Team {
  lenses?: Lens[];
  rules?: HouseRules[];
  dismissals?: Dismissal[];
  /** Whether it was read from the working tree, which the change may have edited. */
  isFromWorkingTree?: boolean;
}
