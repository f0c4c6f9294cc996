import type { RunEvent, Speaker, Vote } from '@refute/core';

export type Turn = Extract<RunEvent, { type: 'turn' }>;

/** One role at work on one target. */
export interface RoleState {
  role: string;
  model: string;
  phase: 'queued' | 'thinking' | 'retrying' | 'spoken';
  /** What has streamed in of the current call. */
  reply: string;
  retry?: { reason: string; at: number };
  lookups: string[];
  /** In place of a model, a shell line: the user's check, or a probe. */
  command?: string;
  vote?: Vote;
  turn?: Turn;
  /** In a review, how a refuter's search for objections ended. */
  hunt?: Extract<RunEvent, { type: 'hunt-end' }>;
}

export function queuedRole({ role, model }: Speaker): RoleState {
  return { role, model, phase: 'queued', reply: '', lookups: [] };
}
