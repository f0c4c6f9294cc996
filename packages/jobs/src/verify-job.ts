import {
  count,
  type DryRunReport,
  dryRun,
  type Finding,
  findingTarget,
  memoryWorkspace,
  RefuteError,
  runVerify,
  type Sandbox,
  type VerifyReport,
  verifyOrSkip,
} from '@refute/core';
import { type GitWorkspace, namedModels } from '@refute/providers';
import { type ChangeInput, openChange } from './change/open-change.js';
import { touchedBy } from './change/touched-lines.js';
import { chooseVerifier } from './run/choose-verifier.js';
import { defineJob, type Job, type JobContext, reword } from './run/context.js';
import { withProofs } from './run/proofs.js';
import { placedIn, repositoryAt } from './run/repository.js';
import { likelyModels, runOnModels } from './run/run-on-models.js';
import type { Settings } from './settings/index.js';

export interface FindingsInput {
  findings: Finding[];
}

export interface VerifyInput extends FindingsInput {
  /** Only the findings on the lines that this change touched are checked and reported. */
  change?: ChangeInput;
}

const noRepository = (): RefuteError =>
  new RefuteError(
    'input',
    (name) => `There is no git repository here. Run it inside one, or give ${name('repo', 'DIR')}.`,
    {
      setting: 'repo',
    },
  );

async function chooseFindings(
  { findings, change }: VerifyInput,
  workspace: GitWorkspace | undefined,
  settings: Settings,
  context: JobContext,
): Promise<Finding[]> {
  const placed = await placedIn(workspace, findings, context);
  if (!change || !workspace) return placed;
  const isTouched = touchedBy((await openChange(change, settings, context)).files);
  const kept: Finding[] = [];
  for (const finding of placed) {
    const { location } = finding;
    // Linters write absolute paths. One that leads to no file cannot be shown to lie outside the change.
    const file = location && (await workspace.read(location.file).catch(() => undefined));
    if (!location || !file || isTouched({ ...location, file: file.path })) kept.push(finding);
  }
  const left = placed.length - kept.length;
  if (left > 0)
    context.onNotice?.(
      `Not checked, being on lines that the change did not touch: ${count(left, 'finding')}.`,
    );
  return kept;
}

/** Has a second model check findings against the repository. Where it cannot run, the report keeps them all. */
export const verifyJob: Job<VerifyInput, VerifyReport | DryRunReport> = defineJob(
  async (input, settings, context) => {
    const { repo = '.', failOn } = settings;
    const workspace = repo === false ? undefined : await repositoryAt(repo, context);
    const findings = await chooseFindings(input, workspace, settings, context);
    if (settings.dryRun) {
      const options = { workspace: workspace ?? memoryWorkspace({}) };
      const plan = { targets: findings.map(findingTarget), models: likelyModels(settings, context) };
      return dryRun('verify', plan, (client) => runVerify(client, findings, options));
    }

    const named = namedModels(settings);
    const verify = async (sandbox?: Sandbox): Promise<VerifyReport> => {
      if (!workspace) throw noRepository();
      const model = await chooseVerifier(named, settings.host, context.env);
      return runOnModels([model], settings, context, ({ client, options }) =>
        runVerify(client, findings, { ...options, model, workspace, failOn, sandbox }),
      );
    };
    return withProofs(workspace, settings, context, (sandbox) =>
      verifyOrSkip(findings, () =>
        verify(sandbox).catch((thrown) => Promise.reject(reword(thrown, context))),
      ),
    );
  },
);
