import { RefuteError } from '../errors.js';
import type { LLMClient } from '../llm/client.js';
import { estimateTokens, NO_USAGE } from '../llm/usage.js';
import type { PanelPlan } from '../panel/run-panel.js';
import type { OmittedFile } from '../targets/diff/diff-file.js';
import { summarizeTarget, type TargetSummary } from '../targets/target.js';
import type { RunSummary } from './run.js';

export interface DryRunReport extends RunSummary {
  schemaVersion: 1;
  command: 'panel' | 'verify' | 'spar';
  outcome: 'skipped';
  results: Array<{ target: TargetSummary }>;
  omitted: OmittedFile[];
  /** The calls that wait on no reply. Repairs, look-ups and later stages come on top. */
  estimate: { calls: number; promptTokens: number };
}

/** Counts what a protocol would send, by running it on a client that answers nothing. */
export async function dryRun(
  command: DryRunReport['command'],
  { targets, omitted = [] }: PanelPlan,
  protocol: (client: LLMClient) => Promise<unknown>,
): Promise<DryRunReport> {
  const estimate = { calls: 0, promptTokens: 0 };
  const unanswered = new RefuteError('pending', 'A dry run asks no model.');
  await protocol({
    async complete({ messages }) {
      estimate.calls++;
      estimate.promptTokens += estimateTokens(messages);
      throw unanswered;
    },
  });
  const results = targets.map((target) => ({ target: summarizeTarget(target) }));
  return {
    schemaVersion: 1,
    command,
    outcome: 'skipped',
    results,
    omitted: [...omitted],
    estimate,
    usage: NO_USAGE,
  };
}
