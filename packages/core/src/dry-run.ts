import { RefuteError } from './errors.js';
import type { LLMClient, LLMRequest } from './llm/client.js';
import { estimateTokens } from './llm/estimate-tokens.js';
import type { PanelPlan } from './panel/run-panel.js';
import type { RunSummary } from './run-summary.js';
import type { OmittedFile } from './targets/diff/diff-file.js';
import { summarizeTarget, type TargetSummary } from './targets/target.js';
import { count } from './text.js';
import { NO_USAGE } from './usage.js';
import { describeTarget, omittedBlocks, targetBlocks } from './view/common-blocks.js';
import { type FullView, field, headlineBlock, type ReportEntry } from './view/view.js';

export interface DryRunReport extends RunSummary {
  schemaVersion: 1;
  command: 'panel' | 'verify' | 'spar' | 'adversarialize' | 'review';
  outcome: 'skipped';
  results: Array<{ target: TargetSummary }>;
  omitted: OmittedFile[];
  /** A floor: repairs, look-ups and whatever depends on the replies come on top. */
  estimate: { calls: number; promptTokens: number };
}

/** Counts what a protocol would send, by running it on a client that answers nothing, or what `assume` gives. */
export async function dryRun(
  command: DryRunReport['command'],
  { targets, omitted = [], models = [] }: PanelPlan & { models?: readonly string[] },
  protocol: (client: LLMClient) => Promise<unknown>,
  assume?: (request: LLMRequest) => object,
): Promise<DryRunReport> {
  const estimate = { calls: 0, promptTokens: 0 };
  const unanswered = new RefuteError('pending', 'A dry run asks no model.');
  await protocol({
    async complete(request) {
      // The models that a real run would ask take the calls in turn.
      const model = models[estimate.calls % models.length] ?? request.model;
      estimate.calls++;
      estimate.promptTokens += estimateTokens(request.messages, model);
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

export function dryRunView({ results, omitted, estimate }: DryRunReport): FullView {
  const plan = `${count(results.length, 'target')}, ${count(estimate.calls, 'call')}, about ${count(estimate.promptTokens, 'prompt token')}`;
  const entries = results.map(({ target }): ReportEntry => {
    const title = describeTarget(target);
    return {
      outcome: 'skipped',
      tone: 'quiet',
      title,
      summary: '',
      blocks: targetBlocks(target),
    };
  });
  const headline = { text: 'SKIPPED: a dry run, so nothing was reviewed', tone: 'quiet' } as const;
  return {
    status: 'pass',
    problems: [],
    headline,
    head: [
      headlineBlock(headline),
      ...field('cost', 'Estimate', `${plan}. Repairs, look-ups and later stages come on top.`),
    ],
    sections: [{ title: 'Targets', entries }],
    foot: omittedBlocks(omitted),
  };
}
