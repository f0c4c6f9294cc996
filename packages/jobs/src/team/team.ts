import type { Dismissal, Lens } from '@refute/core';
import type { HouseRules } from './house-rules.js';

/** What a repository adds to a review, beside its config. */
export interface Team {
  lenses?: Lens[];
  rules?: HouseRules[];
  dismissals?: Dismissal[];
}
