import {
  assumeUpheld,
  type DryRunReport,
  dryRun,
  findingTarget,
  runSpar,
  type SparReport,
  type SparRole,
} from '@refute/core';
import { defineJob, type Job, notify } from './run/context.js';
import { namedRepository, placedIn, repositoryAt } from './run/repository.js';
import { likelyModels, modelsByRole, runOnModels } from './run/run-on-models.js';
import type { FindingsInput } from './verify-job.js';

const ROLES: SparRole[] = ['antithesis', 'thesis', 'synthesis', 'auditor'];

/** Debates findings, and prunes the false ones. */
export const sparJob: Job<FindingsInput, SparReport | DryRunReport> = defineJob(
  async (input, settings, context) => {
    const { repo, maxRounds, courts } = settings;
    const workspace = await (repo === undefined
      ? repositoryAt('.', context)
      : namedRepository(settings, context));
    const findings = await placedIn(workspace, input.findings, context);
    if (!workspace && findings.some(({ location }) => location)) {
      notify(
        context,
        (name) =>
          `There is no git repository here, so no finding with a place in the code can be pruned. Give ${name('repo', 'DIR')}.`,
      );
    }
    const rules = { workspace, maxRounds, courts };
    if (settings.dryRun) {
      const plan = { targets: findings.map(findingTarget), models: likelyModels(settings, context) };
      return dryRun('spar', plan, (client) => runSpar(client, findings, rules), assumeUpheld);
    }

    const roles: Partial<Record<SparRole, string>> =
      findings.length > 0 ? modelsByRole(ROLES, settings, context) : {};
    return runOnModels(Object.values(roles), settings, context, ({ client, options }) =>
      runSpar(client, findings, { ...rules, ...options, roles }),
    );
  },
);
