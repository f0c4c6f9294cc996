import { RefuteError } from '../errors.js';
import type { LLMClient, LLMRequest } from '../llm/client.js';
import { estimateTokens, NO_USAGE } from '../llm/usage.js';
import type { PanelPlan } from '../panel/run-panel.js';
import type { OmittedFile } from '../targets/diff/diff-file.js';
import { summarizeTarget, type TargetSummary } from '../targets/target.js';
import type { RunSummary } from './run.js';

export interface DryRunReport extends RunSummary {
  schemaVersion: 1;
  command: 'panel' | 'verify' | 'spar' | 'adversarialize';
  outcome: 'skipped';
  results: Array<{ target: TargetSummary }>;
  omitted: OmittedFile[];
  /** A floor: repairs, look-ups and whatever depends on the replies come on top. */
  estimate: { calls: number; promptTokens: number };
}

/** Counts what a protocol would send, by running it on a client that answers nothing, or what `assume` gives. */
export async function dryRun(
  command: DryRunReport['command'],
  { targets, omitted = [] }: PanelPlan,
  protocol: (client: LLMClient) => Promise<unknown>,
  assume?: (request: LLMRequest) => object,
): Promise<DryRunReport> {
  const estimate = { calls: 0, promptTokens: 0 };
  const unanswered = new RefuteError('pending', 'A dry run asks no model.');
  await protocol({
    async complete(request) {
      estimate.calls++;
      estimate.promptTokens += estimateTokens(request.messages);
      if (!assume) throw unanswered;
      return { text: JSON.stringify(assume(request)) };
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
