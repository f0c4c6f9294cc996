import {
  claimTarget,
  type DryRunReport,
  dryRun,
  type Finding,
  findingTarget,
  type PanelOptions,
  type PanelPlan,
  type PanelReport,
  parseCalibration,
  planDiff,
  runPanels,
  seatPanel,
  skipPanel,
  type Workspace,
} from '@refute/core';
import { namedModels, readText, resolveModels } from '@refute/providers';
import { type ChangeInput, openChange, planOptions } from './change/open-change.js';
import { lensesFor } from './run/choose-lenses.js';
import { defineJob, type Job, type JobContext, pathFrom } from './run/context.js';
import { namedRepository, placedIn } from './run/repository.js';
import { likelyModels, runOnModels } from './run/run-on-models.js';
import type { Settings } from './settings/index.js';
import type { Team } from './team/team.js';
import { TEAM_FOLDER } from './team/team-files.js';
import { warnOfTouchedTeamFiles } from './team/touched-team-files.js';

export type PanelInput = ({ claim: string } | { findings: Finding[] } | ChangeInput) & { team?: Team };

interface PlannedInput {
  /** The parts of a diff depend on the model's context, which is known only later. */
  plan(contextTokens?: number): PanelPlan;
  workspace?: Workspace;
}

async function planInput(input: PanelInput, settings: Settings, context: JobContext): Promise<PlannedInput> {
  if ('claim' in input || 'findings' in input) {
    const workspace = await namedRepository(settings, context);
    const targets =
      'claim' in input
        ? [claimTarget(input.claim)]
        : (await placedIn(workspace, input.findings, context)).map(findingTarget);
    return { workspace, plan: () => ({ targets }) };
  }
  const change = await openChange(input, settings, context);
  if (input.team?.isFromWorkingTree)
    warnOfTouchedTeamFiles(
      change.files.filter(({ path }) => path.startsWith(`${TEAM_FOLDER}/`)),
      context.onNotice,
    );
  const options = await planOptions(change, settings);
  return {
    workspace: change.workspace,
    plan: (contextTokens) => planDiff(change.files, { ...options, contextTokens }),
  };
}

/** Puts a claim, each finding, or each part of a diff before a panel of refuters. */
export const panelJob: Job<PanelInput, PanelReport | DryRunReport> = defineJob(
  async (input, settings, context) => {
    const { threshold, examine = true } = settings;
    const lenses = await lensesFor(settings, { team: input.team?.lenses }, context);
    seatPanel({ lenses, threshold });
    const calibration = settings.calibration
      ? parseCalibration(await readText(pathFrom(context, settings.calibration)))
      : undefined;
    const { plan, workspace } = await planInput(input, settings, context);
    const seats: PanelOptions = { lenses, threshold, examine, workspace };

    const draft = plan();
    if (settings.dryRun)
      return dryRun('panel', { ...draft, models: likelyModels(settings, context) }, (client) =>
        runPanels(client, draft, seats),
      );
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
