import {
  ADVERSARIALIZE_ROLES,
  type AdversarializeOptions,
  type AdversarializeReport,
  claimTarget,
  type DryRunReport,
  dryRun,
  LIMITS,
  type LLMClient,
  RefuteError,
  runAdversarialize,
} from '@refute/core';
import {
  agentWriter,
  expandSkill,
  prepareFile,
  readText,
  withMasking,
  withWorktree,
  worktreeEnv,
} from '@refute/providers';
import { defineJob, type Job, type JobContext, pathFrom } from './run/context.js';
import { likelyModels, modelsByRole, runOnModels } from './run/run-on-models.js';
import type { Settings } from './settings/index.js';

const MAX_BACKGROUND_BYTES = 1_000_000;

/** The shortest run: a worker that changes nothing, and an adversary that finds nothing. */
const assumeNothingToDo = (): object => ({ report: '…', findings: [] });

async function readBackground(
  files: string[],
  context: JobContext,
): Promise<AdversarializeOptions['context']> {
  const texts = await Promise.all(
    files.map(async (name) => ({ name, text: await readText(pathFrom(context, name)) })),
  );
  const unfit = texts.find(({ text }) => !text.trim() || text.includes('\0'));
  if (unfit)
    throw new RefuteError('input', `The context "${unfit.name}" is empty or not text. Give a text file.`);
  if (texts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > MAX_BACKGROUND_BYTES)
    throw new RefuteError('input', 'The context is over the limit of 1 MB. Give only what the task needs.');
  return texts;
}

/** Those of the writers' models that are agent programs, set to work in `dir`. */
async function openAgents(
  models: string[],
  dir: string,
  { timeout, budget, batchOut }: Settings,
  { env, nameSetting }: JobContext,
): Promise<Map<string, LLMClient>> {
  const connection = { env: worktreeEnv(env), timeoutMs: timeout && timeout * 1000, nameSetting };
  const agents = new Map<string, LLMClient>();
  for (const model of new Set(models)) {
    const agent = await agentWriter(model, connection, dir);
    if (agent) agents.set(model, withMasking(agent, env));
  }
  if (agents.size > 0 && (budget !== undefined || batchOut !== undefined)) {
    throw new RefuteError(
      'input',
      (name) =>
        `An agent that writes makes its own calls, which ${name('budget')} and ${name('batchOut')} cannot hold back. Drop the flag, or name another ${name('worker')} and ${name('reconciler')}.`,
    );
  }
  return agents;
}

/** Does a task in a scratch copy, attacks the result, and mends it. */
export const adversarializeJob: Job<{ task: string }, AdversarializeReport | DryRunReport> = defineJob(
  async ({ task: typed }, settings, context) => {
    const { repo = '.', setup, check, apply } = settings;
    if (repo === false) throw new RefuteError('input', 'adversarialize needs a repository. Drop --no-repo.');
    if (Buffer.byteLength(typed) > LIMITS.claimBytes) {
      throw new RefuteError(
        'input',
        (name) => `The task is over the limit of 100 kB. Move the background to ${name('context')}.`,
      );
    }
    const background = await readBackground(settings.context ?? [], context);
    const roles = settings.dryRun ? undefined : modelsByRole(ADVERSARIALIZE_ROLES, settings, context);
    const place = { cwd: pathFrom(context, repo), env: context.env };
    const patchFile = roles && settings.patch && prepareFile(pathFrom(context, settings.patch));

    const checkTimeoutMs = settings.checkTimeout && settings.checkTimeout * 1000;

    return withWorktree({ ...place, patchFile, checkTimeoutMs }, async (worktree) => {
      const task = await expandSkill(typed, {
        ...place,
        onNotice: context.onNotice,
        nameSetting: context.nameSetting,
        run: roles && settings.allowCommands ? (command, env) => worktree.run(command, { env }) : undefined,
      });
      if (!roles) {
        const protocol = (client: LLMClient): Promise<unknown> =>
          runAdversarialize(client, task, { worktree, context: background });
        return dryRun(
          'adversarialize',
          { targets: [claimTarget(typed)], models: likelyModels(settings, context) },
          protocol,
          assumeNothingToDo,
        );
      }
      const agents = await openAgents([roles.worker, roles.reconciler], worktree.dir, settings, context);
      const work = { worktree, roles, agents, context: background, setup, check, apply };
      return runOnModels(Object.values(roles), settings, context, ({ client, contextTokens, options }) =>
        runAdversarialize(client, task, { ...work, ...options, contextTokens }),
      );
    });
  },
);
