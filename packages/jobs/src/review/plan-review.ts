import { REVIEW_LENSES, type ReviewMemory, type ReviewOptions } from '@refute/core';
import { type Change, splitName } from '@refute/providers';
import { type ChangeInput, openChange, planOptions } from '../change/open-change.js';
import { lensesFor } from '../run/choose-lenses.js';
import { defineJob, type Job, type JobContext, pathFrom } from '../run/context.js';
import { likelyModels } from '../run/run-on-models.js';
import type { Settings } from '../settings/index.js';
import { applyConfig } from '../team/apply-config.js';
import { readDismissals } from '../team/dismissals.js';
import { readHouseRules } from '../team/house-rules.js';
import { readTeamLenses } from '../team/lenses.js';
import { readConfig } from '../team/read-config.js';
import type { Team } from '../team/team.js';
import { filesOfWorkspace, filesOnDisk, type TeamFiles, topFolder } from '../team/team-files.js';
import { warnOfTouchedTeamFiles } from '../team/touched-team-files.js';
import { loadMemory } from './memory-store.js';
import { withoutOwnFiles } from './own-files.js';

export interface ReviewInput {
  change: ChangeInput;
  /** What the author says of the change. */
  summary?: ReviewOptions['summary'];
  /** With this, the frontend has applied the config too, and the job reads and stores nothing of a team's. */
  team?: Team;
  /** Goes with `team`. */
  memory?: ReviewMemory;
}

/** All of a review but its models: `runReview(client, change.files, options)`. */
export interface PlannedReview {
  change: Change;
  options: ReviewOptions;
  /** With what the repository's config adds. */
  settings: Settings;
  /** Whether the report is to be kept under the git folder. */
  isStored: boolean;
}

interface Gathered extends Pick<PlannedReview, 'change' | 'settings'> {
  team: Team;
  memory?: ReviewMemory;
}

async function readTeam(files: TeamFiles, change: Change, { onNotice }: JobContext): Promise<Team> {
  warnOfTouchedTeamFiles(change.files, onNotice);
  const paths = change.files.flatMap(({ path }) => (change.exclude(path) ? [] : path));
  return {
    lenses: await readTeamLenses(files),
    dismissals: await readDismissals(files),
    rules: change.workspace && (await readHouseRules(filesOfWorkspace(change.workspace), paths, onNotice)),
  };
}

/** Opens the change, and reads the team's files from the tree under review. */
async function gather(named: ChangeInput, given: Settings, context: JobContext): Promise<Gathered> {
  const onDisk = filesOnDisk(topFolder(pathFrom(context, given.repo || '.')));
  const configured = async (files: TeamFiles): Promise<Settings> =>
    applyConfig('review', given, await readConfig(files), context.env);

  if ('branch' in named || 'base' in named) {
    const settings = await configured(onDisk);
    const input = 'branch' in named && settings.base ? { base: settings.base } : named;
    const change = await withoutOwnFiles(await openChange(input, settings, context), settings, context);
    const memory = settings.full ? undefined : await loadMemory(change, context);
    return { change, settings, memory, team: await readTeam(onDisk, change, context) };
  }
  const change = await openChange(named, given, context);
  const files = change.workspace ? filesOfWorkspace(change.workspace) : onDisk;
  return { change, settings: await configured(files), team: await readTeam(files, change, context) };
}

function providersTurns(settings: Settings, context: JobContext): number | undefined {
  const turns = likelyModels(settings, context).map((model) => splitName(model).provider.defaultTurns);
  return turns.every((each) => each !== undefined) ? turns[0] : undefined;
}

/** The step of a review before its models: reads the change, the team's files and the memory. */
export const planReview: Job<ReviewInput, PlannedReview> = defineJob(async (input, given, context) => {
  const { change, settings, team, memory }: Gathered = input.team
    ? { ...input, team: input.team, settings: given, change: await openChange(input.change, given, context) }
    : await gather(input.change, given, context);
  // Every lens is dealt, however many refuters there are.
  const everyLens = { ...settings, refuters: settings.lenses ? undefined : REVIEW_LENSES.length };
  const options: ReviewOptions = {
    ...(await planOptions(change, settings)),
    workspace: change.workspace,
    title: change.title,
    refuters: settings.refuters,
    lenses: await lensesFor(everyLens, { builtIn: REVIEW_LENSES, team: team.lenses }, context),
    failOn: settings.failOn,
    maxTurns: settings.maxTurns ?? providersTurns(settings, context),
    budgetTokens: settings.budget,
    summary: input.summary,
    rules: team.rules,
    dismissals: team.dismissals,
    memory: settings.full ? undefined : memory,
  };
  return { change, options, settings, isStored: !input.team };
});
