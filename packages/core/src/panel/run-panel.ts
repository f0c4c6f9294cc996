import type { LLMClient } from '../llm/client.js';
import { Run } from '../run/run.js';
import type { RunSummary } from '../run-summary.js';
import type { OmittedFile } from '../targets/diff/diff-file.js';
import type { Target } from '../targets/target.js';
import { NO_USAGE } from '../usage.js';
import { judgeTarget } from './judge-target.js';
import { type PanelOptions, seatPanel } from './panel-options.js';
import { type PanelReport, type PanelResult, panelReport } from './panel-report.js';

/** What to put before the panel. `planDiff` returns one. */
export interface PanelPlan {
  targets: readonly Target[];
  omitted?: readonly OmittedFile[];
}

/** The report for a plan with no target, which needs no model. */
export function skipPanel({ omitted = [] }: PanelPlan): PanelReport {
  return panelReport([], omitted, { usage: NO_USAGE });
}

/** Puts each target before the panel, under one concurrency limit. */
export async function runPanels(
  client: LLMClient,
  { targets, omitted = [] }: PanelPlan,
  options: PanelOptions = {},
): Promise<PanelReport> {
  const seats = seatPanel(options);
  const run = new Run(client, options);
  return run.conduct<PanelReport>('panel', targets.length, async () => {
    const results = await run.map(targets, (target, index) =>
      judgeTarget(run, target, index, seats, options),
    );
    return panelReport(results, omitted, run.summary);
  });
}

/** Puts one target before the panel. A failed call is an errored vote; only wrong options reject. */
export async function runPanel(
  client: LLMClient,
  target: Target,
  options: PanelOptions = {},
): Promise<{ schemaVersion: 1 } & PanelResult & RunSummary> {
  const { schemaVersion, results, usage, stopped } = await runPanels(client, { targets: [target] }, options);
  return { schemaVersion, ...(results[0] as PanelResult), usage, ...(stopped && { stopped }) };
}
