import { resolve } from 'node:path';
import {
  ADVERSARIALIZE_ROLES,
  type AdversarializeRole,
  claimTarget,
  dryRun,
  type LLMClient,
  RefuteError,
  runAdversarialize,
} from '@refute/core';
import {
  agentWriter,
  expandSkill,
  prepareFile,
  printNotice,
  withWorktree,
  worktreeEnv,
} from '@refute/providers';
import type { ExitCode } from '../exit-codes.js';
import type { ModelFlags, OutputFlags, RepoFlags } from '../flags.js';
import { modelsByRole } from '../role-models.js';
import { Session } from '../session.js';
import { readContext, readTask } from './adversarialize-input.js';

interface AdversarializeFlags
  extends ModelFlags,
    OutputFlags,
    RepoFlags,
    Partial<Record<AdversarializeRole, string>> {
  context?: string[];
  setup?: string;
  check?: string;
  patch?: string;
  apply?: boolean;
  allowCommands?: boolean;
}

/** The shortest run: a worker that changes nothing, and an adversary that finds nothing. */
const assumeNothingToDo = (): object => ({ report: '…', findings: [] });

function checkFlags({ repo, patch, output }: AdversarializeFlags): void {
  if (repo === false) throw new RefuteError('input', 'adversarialize needs a repository. Drop --no-repo.');
  if (patch === '-' || (patch && output && resolve(patch) === resolve(output)))
    throw new RefuteError('input', '--patch needs a file of its own, apart from the report.');
}

/** Those of the writers' models that are agent programs, set to work in `dir`. */
async function openAgents(models: string[], flags: ModelFlags, dir: string): Promise<Map<string, LLMClient>> {
  const settings = { env: worktreeEnv(process.env), timeoutMs: flags.timeout && flags.timeout * 1000 };
  const agents = new Map<string, LLMClient>();
  for (const model of new Set(models)) {
    const agent = await agentWriter(model, settings, dir);
    if (agent) agents.set(model, agent);
  }
  if (agents.size > 0 && (flags.budget !== undefined || flags.batchOut !== undefined)) {
    throw new RefuteError(
      'input',
      'An agent that writes makes its own calls, which --budget and --batch-out cannot hold back. Drop the flag, or name another --worker and --reconciler.',
    );
  }
  return agents;
}

export async function runAdversarializeCommand(
  words: string[],
  flags: AdversarializeFlags,
): Promise<ExitCode> {
  const typed = await readTask(words);
  checkFlags(flags);
  const session = new Session(flags);
  const context = await readContext(flags.context);
  const roles = flags.dryRun ? undefined : modelsByRole(ADVERSARIALIZE_ROLES, flags);
  const place = { cwd: flags.repo || '.', env: process.env };
  const patchFile = roles && flags.patch && prepareFile(flags.patch);

  return withWorktree({ ...place, patchFile }, async (worktree) => {
    const task = await expandSkill(typed, {
      ...place,
      onNotice: printNotice,
      run: roles && flags.allowCommands ? (command, env) => worktree.run(command, { env }) : undefined,
    });
    if (!roles) {
      const protocol = (client: LLMClient): Promise<unknown> =>
        runAdversarialize(client, task, { worktree, context });
      return session.finish(
        await dryRun('adversarialize', { targets: [claimTarget(typed)] }, protocol, assumeNothingToDo),
      );
    }

    const { setup, check, apply } = flags;
    const agents = await openAgents([roles.worker, roles.reconciler], flags, worktree.dir);
    const settings = { worktree, roles, agents, context, setup, check, apply };
    const report = await session.run(Object.values(roles), ({ client, contextTokens }, options) => {
      // The first Ctrl-C stops the run. A second must not cut off saving or applying the patch.
      process.on('SIGINT', () => {});
      return runAdversarialize(client, task, { ...settings, ...options, contextTokens });
    });
    if (flags.output && report.patch.file) printNotice(`The patch is in ${report.patch.file}.`);
    return session.finish(report);
  });
}
