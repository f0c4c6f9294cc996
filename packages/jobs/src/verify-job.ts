import {
  type DryRunReport,
  dryRun,
  type Finding,
  findingTarget,
  memoryWorkspace,
  RefuteError,
  runVerify,
  type VerifyReport,
  verifyOrSkip,
} from '@refute/core';
import { namedModels } from '@refute/providers';
import { chooseVerifier } from './run/choose-verifier.js';
import { defineJob, type Job, reword } from './run/context.js';
import { repositoryAt } from './run/repository.js';
import { runOnModels } from './run/run-on-models.js';

export interface FindingsInput {
  findings: Finding[];
}

const noRepository = (): RefuteError =>
  new RefuteError(
    'input',
    (name) => `There is no git repository here. Run it inside one, or give ${name('repo', 'DIR')}.`,
    {
      setting: 'repo',
    },
  );

/** Has a second model check findings against the repository. Where it cannot run, the report keeps them all. */
export const verifyJob: Job<FindingsInput, VerifyReport | DryRunReport> = defineJob(
  async ({ findings }, settings, context) => {
    const { repo = '.' } = settings;
    const workspace = repo === false ? undefined : await repositoryAt(repo, context);
    if (settings.dryRun) {
      const options = { workspace: workspace ?? memoryWorkspace({}) };
      const plan = { targets: findings.map(findingTarget) };
      return dryRun('verify', plan, (client) => runVerify(client, findings, options));
    }

    const named = namedModels(settings);
    const verify = async (): Promise<VerifyReport> => {
      if (!workspace) throw noRepository();
      const model = await chooseVerifier(named, settings.host, context.env);
      return runOnModels([model], settings, context, ({ client, options }) =>
        runVerify(client, findings, { ...options, model, workspace }),
      );
    };
    return verifyOrSkip(findings, () => verify().catch((thrown) => Promise.reject(reword(thrown, context))));
  },
);
