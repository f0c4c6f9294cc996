import { RefuteError, toRefuteError } from '../errors.js';
import type { LLMClient } from '../llm/client.js';
import { NO_USAGE } from '../llm/usage.js';
import { Run } from '../run/run.js';
import { count, oneLine } from '../text.js';
import {
  ADVERSARIALIZE_ROLES,
  type AdversarializeReport,
  type CheckResult,
} from './adversarialize-report.js';
import { adversarializeEntry } from './adversarialize-view.js';
import {
  type AdversarializeOptions,
  changesSince,
  type Job,
  say,
  snapshot,
  speakerOf,
  statsOf,
} from './job.js';
import { reconcile } from './reconcile.js';
import { review } from './review.js';
import { work } from './work.js';
import type { CommandResult } from './worktree.js';
import { AGENT_REPORT } from './write.js';

type Step = Parameters<typeof speakerOf>[1];
/** Names the step under way, for the message if it fails. */
type Enter = (step: Step) => void;

async function runCommand(job: Job, step: 'setup' | 'check', command: string): Promise<CommandResult> {
  job.run.emit({ type: 'command-start', speaker: speakerOf(job, step), command });
  const result = await job.worktree.run(command, { keep: step === 'setup', signal: job.signal });
  say(job, step, { verdict: result.exitCode === 0 ? 'passed' : 'failed', text: result.output });
  return result;
}

async function setUp(job: Job): Promise<void> {
  if (!job.setup) return;
  const { exitCode, output } = await runCommand(job, 'setup', job.setup);
  if (exitCode !== 0)
    throw new RefuteError('input', `Exit code ${exitCode ?? 'none'}. ${output.slice(-1000)}`);
}

async function takeTurns(job: Job, start: string, enter: Enter): Promise<void> {
  const { report, check: command } = job;
  const check = async (after: CheckResult['after']): Promise<void> => {
    enter('check');
    if (command) report.checks.push({ after, command, ...(await runCommand(job, 'check', command)) });
  };

  enter('worker');
  const text = await work(job);
  const changes = await changesSince(job, start);
  if (!text && changes.length === 0) throw new RefuteError('reply', 'It changed no file and gave no answer.');
  report.worker = { report: text, files: statsOf(changes) };
  say(job, 'worker', { verdict: `${count(changes.length, 'file')} changed`, text });
  await check('worker');

  await review(job, changes, enter);
  const accepted = report.findings.filter(({ ruling }) => ruling === 'accepted');
  if (accepted.length === 0) return;
  await reconcile(job, accepted, enter);
  await check('reconciler');
}

/** Saves the work however the run went, and applies it only if it went well. */
async function deliver(job: Job, start: string): Promise<void> {
  const { worktree, report, signal } = job;
  const end = await snapshot(job);
  report.patch.file = await worktree.save(start, end).catch((error) => {
    report.error ??= toRefuteError(error).message;
    return null;
  });
  report.patch.text = await worktree.patch(start, end);
  report.patch.files = statsOf(await changesSince(job, start));
  if (!job.apply || start === end || signal?.aborted || outcomeOf(report) !== 'done') return;
  await worktree.apply(start, end);
  report.patch.applied = true;
}

function outcomeOf({ error, checks }: AdversarializeReport): AdversarializeReport['outcome'] {
  if (error) return 'failed';
  return checks.length > 0 && checks.at(-1)?.exitCode !== 0 ? 'check-failed' : 'done';
}

function openReport(task: string, { model = '', roles = {} }: AdversarializeOptions): AdversarializeReport {
  const { worker = model, adversary = model, judge = model, reconciler = model } = roles;
  return {
    schemaVersion: 1,
    command: 'adversarialize',
    outcome: 'failed',
    error: null,
    task,
    worker: null,
    reviewed: false,
    findings: [],
    questions: [],
    reconciler: null,
    checks: [],
    omitted: [],
    notes: [],
    patch: { text: '', files: [], file: null, applied: false },
    models: { worker, adversary, judge, reconciler },
    usage: NO_USAGE,
  };
}

/** A worker does the task, an adversary attacks the result, a judge rules, and a reconciler mends. */
export async function runAdversarialize(
  client: LLMClient,
  task: string,
  options: AdversarializeOptions,
): Promise<AdversarializeReport> {
  if (!task.trim()) throw new RefuteError('input', 'The task is empty. Say what should be done.');
  const routed: LLMClient = {
    complete(request) {
      // The same model may be the adversary, which must get no tools.
      const agent = request.schema.name === AGENT_REPORT.name && options.agents?.get(request.model);
      return (agent || client).complete(request);
    },
  };
  const run = new Run(routed, options);
  const report = openReport(task, options);
  const job: Job = { ...options, run, report };

  return run.conduct<AdversarializeReport>('adversarialize', 1, async () => {
    const seats = ADVERSARIALIZE_ROLES.map((role) => speakerOf(job, role));
    run.emit({ type: 'target-start', target: 0, title: oneLine(task, 200), seats });
    let step: Step = 'setup';
    let start: string | undefined;
    try {
      await setUp(job);
      start = await snapshot(job);
      await takeTurns(job, start, (next) => {
        step = next;
      });
    } catch (error) {
      const text = toRefuteError(error).message;
      report.error = `The ${step} did not finish. ${text}`;
      say(job, step, { verdict: 'error', text });
    }
    if (start !== undefined) {
      await deliver(job, start).catch((error) => {
        report.error ??= toRefuteError(error).message;
      });
    }
    const final = { ...report, outcome: outcomeOf(report), ...run.summary };
    run.emit({ type: 'target-end', target: 0, entry: adversarializeEntry(final) });
    return final;
  });
}
