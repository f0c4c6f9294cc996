import { type Block, type DiffFile, type Dismissal, type ReviewReport, rememberReview } from '@refute/core';
import {
  DISMISSALS_FILE,
  isTeamFile,
  readDismissals,
  readHouseRules,
  readTeamLenses,
  reviewJob,
} from '@refute/jobs';
import type { GitHub } from '../github/client.js';
import { fetchDiff } from '../github/fetch-diff.js';
import type { PullMemory } from '../memory/pull-memory.js';
import { isThisRepository, type Revision } from '../step/trigger.js';
import { type AddedDismissals, addedDismissalBlocks, readAddedDismissals } from '../team/added-dismissals.js';
import { filesAt } from '../team/files-at.js';
import type { Review, Setup } from './setup.js';

const SUMMARY_NAME = 'pull request description';

async function isFromThisRepository(
  { isOwn = false, queuedPull }: Revision,
  { api, repo }: GitHub,
): Promise<boolean> {
  if (!queuedPull) return isOwn;
  const { data } = await api.rest.pulls.get({ ...repo, pull_number: queuedPull });
  return isThisRepository(data.head.repo);
}

async function dismissalsAddedBy(
  revision: Revision,
  paths: string[],
  standing: Dismissal[],
  { settings, github, context }: Setup,
): Promise<AddedDismissals> {
  if (!paths.includes(DISMISSALS_FILE)) return { entries: [], applied: false };
  const head = await filesAt(revision.head, settings.repo || undefined, github);
  return {
    entries: await readAddedDismissals(head, standing, context.onNotice),
    applied: await isFromThisRepository(revision, github),
  };
}

function pendingFilesNote(paths: string[]): Block[] {
  const pending = paths.filter(
    (path) => isTeamFile(path) && !/^\.refute\/(dismissed\.yml|\.gitattributes)$/.test(path),
  );
  if (pending.length === 0) return [];
  const text = `This change edits ${pending.join(', ')}. It was reviewed by the base's settings and rules.`;
  return [{ kind: 'text', role: 'note', text }];
}

const pathsOf = (files: DiffFile[]): string[] => files.map(({ path }) => path);

/** Throws for settings that cannot work. A job checks them even for an empty change, which costs no request. */
export async function checkReview({ settings, context, base }: Setup): Promise<void> {
  const team = { lenses: await readTeamLenses(base) };
  await reviewJob({ change: { hosted: { files: [], base: '' } }, team }, settings, context);
}

/** Runs `review` on the change, with the team's files from the base. */
export async function findBugs(revision: Revision, setup: Setup, memory?: PullMemory): Promise<Review> {
  const { settings, context, github, base } = setup;
  const hosted = { ...(await fetchDiff(github, revision)), head: revision.head };
  const paths = pathsOf(hosted.files);
  const standing = await readDismissals(base);
  const added = await dismissalsAddedBy(revision, paths, standing, setup);
  const team = {
    lenses: await readTeamLenses(base),
    rules: await readHouseRules(base, paths, context.onNotice),
    dismissals: added.applied ? [...standing, ...added.entries] : standing,
  };
  const text = revision.description?.trim();
  const summary = text ? { text, name: SUMMARY_NAME } : undefined;
  const input = { change: { hosted }, summary, team, memory: await memory?.load() };
  // No input asks for a dry run.
  const report = (await reviewJob(input, settings, context)) as ReviewReport;
  return {
    report,
    files: hosted.files,
    remarks: [...pendingFilesNote(paths), ...addedDismissalBlocks(added)],
    memoryLine: memory?.store(rememberReview(report)),
  };
}
