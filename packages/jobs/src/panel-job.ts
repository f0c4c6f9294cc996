import {
  claimTarget,
  type DryRunReport,
  dryRun,
  type Finding,
  findingTarget,
  type PanelOptions,
  type PanelReport,
  parseCalibration,
  runPanels,
  seatPanel,
  skipPanel,
} from '@refute/core';
import { chooseLenses, namedModels, readText, resolveModels } from '@refute/providers';
import { type DiffInput, type PlannedInput, planChange } from './change/plan-change.js';
import { defineJob, type Job, type JobContext, pathFrom } from './run/context.js';
import { namedRepository } from './run/repository.js';
import { runOnModels } from './run/run-on-models.js';
import type { Settings } from './settings/index.js';

export type PanelInput = { claim: string } | { findings: Finding[] } | DiffInput;

async function planInput(input: PanelInput, settings: Settings, context: JobContext): Promise<PlannedInput> {
  if (!('claim' in input || 'findings' in input)) return planChange(input, settings, context);
  const workspace = await namedRepository(settings, context);
  const targets = 'claim' in input ? [claimTarget(input.claim)] : input.findings.map(findingTarget);
  return { workspace, plan: () => ({ targets }) };
}

/** Puts a claim, each finding, or each part of a diff before a panel of refuters. */
export const panelJob: Job<PanelInput, PanelReport | DryRunReport> = defineJob(
  async (input, settings, context) => {
    const { threshold, examine = true } = settings;
    const lensFile = settings.lensFile?.map((file) => pathFrom(context, file));
    const lenses = await chooseLenses({ ...settings, lensFile }, (message) => context.onNotice?.(message));
    seatPanel({ lenses, threshold });
    const calibration = settings.calibration
      ? parseCalibration(await readText(pathFrom(context, settings.calibration)))
      : undefined;
    const { plan, workspace } = await planInput(input, settings, context);
    const seats: PanelOptions = { lenses, threshold, examine, workspace };

    const draft = plan();
    if (settings.dryRun) return dryRun('panel', draft, (client) => runPanels(client, draft, seats));
    if (draft.targets.length === 0) return skipPanel(draft);

    const models = resolveModels(namedModels(settings), context.env);
    const examiners = examine && settings.examiner ? resolveModels([settings.examiner], context.env) : [];
    const panel = { ...seats, models, examiner: examiners[0], calibration };
    seatPanel(panel);
    return runOnModels([...models, ...examiners], settings, context, ({ client, contextTokens, options }) =>
      runPanels(client, contextTokens ? plan(contextTokens) : draft, { ...panel, ...options }),
    );
  },
);
