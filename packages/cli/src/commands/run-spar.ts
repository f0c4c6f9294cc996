import { assumeUpheld, dryRun, findingTarget, runSpar, type SparRole } from '@refute/core';
import { openWorkspace, printNotice, readFindings } from '@refute/providers';
import type { ExitCode } from '../exit-codes.js';
import type { ModelFlags, OutputFlags, RepoFlags } from '../flags.js';
import { modelsByRole } from '../role-models.js';
import { Session } from '../session.js';
import { namedRepository } from './panel-input.js';

const ROLES: SparRole[] = ['antithesis', 'thesis', 'synthesis', 'auditor'];

interface SparFlags extends ModelFlags, OutputFlags, RepoFlags, Partial<Record<SparRole, string>> {
  maxRounds?: number;
  courts?: number;
}

export async function runSparCommand([file = '']: string[], flags: SparFlags): Promise<ExitCode> {
  const session = new Session(flags);
  const { findings, document } = await readFindings(file);
  const { repo, maxRounds, courts } = flags;
  const workspace = repo === false ? undefined : await (repo ? namedRepository(repo) : openWorkspace('.'));
  if (!workspace && findings.some(({ location }) => location)) {
    printNotice(
      'There is no git repository here, so no finding with a place in the code can be pruned. Give --repo DIR.',
    );
  }
  const settings = { workspace, maxRounds, courts };

  if (flags.dryRun) {
    const plan = { targets: findings.map(findingTarget) };
    return session.finish(
      await dryRun('spar', plan, (client) => runSpar(client, findings, settings), assumeUpheld),
    );
  }

  const roles: Partial<Record<SparRole, string>> = findings.length > 0 ? modelsByRole(ROLES, flags) : {};
  const report = await session.run(Object.values(roles), ({ client }, options) =>
    runSpar(client, findings, { ...settings, ...options, roles }),
  );
  return session.finish(report, document);
}
