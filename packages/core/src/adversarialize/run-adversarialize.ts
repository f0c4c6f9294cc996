import { RefuteError, toRefuteError } from '../errors.js';
import type { LLMClient } from '../llm/client.js';
import { Run } from '../run/run.js';
import { count, oneLine } from '../text.js';
import { NO_USAGE } from '../usage.js';
import {
  ADVERSARIALIZE_ROLES,
  type AdversarializeReport,
  type CheckResult,
} from './adversarialize-report.js';
import { adversarializeEntry } from './adversarialize-view.js';
import {
  type AdversarializeOptions,
  type Context,
  changesSince,
  say,
  snapshot,
  speakerOf,
  statsOf,
} from './context.js';
import { reconcile } from './reconcile.js';
import { review } from './review-work.js';
import { work } from './work.js';
import type { CommandResult } from './worktree.js';

const WRITERS: ReadonlyArray<string | undefined> = ['worker', 'reconciler'];

type Step = Parameters<typeof speakerOf>[1];
/** Names the step under way, for the message if it fails. */
type Enter = (step: Step) => void;

async function runCommand(
  context: Context,
  step: 'setup' | 'check',
  command: string,
): Promise<CommandResult> {
  context.run.emit({ type: 'command-start', speaker: speakerOf(context, step), command });
  const result = await context.worktree.run(command, { keep: step === 'setup', signal: context.signal });
  say(context, step, { verdict: result.exitCode === 0 ? 'passed' : 'failed', text: result.output });
  return result;
}

async function setUp(context: Context): Promise<void> {
  if (!context.setup) return;
  const { exitCode, output } = await runCommand(context, 'setup', context.setup);
  if (exitCode !== 0)
    throw new RefuteError('input', `Exit code ${exitCode ?? 'none'}. ${output.slice(-1000)}`);
}

async function takeTurns(context: Context, start: string, enter: Enter): Promise<void> {
  const { report, check: command } = context;
  const check = async (after: CheckResult['after']): Promise<void> => {
    enter('check');
    if (command) report.checks.push({ after, command, ...(await runCommand(context, 'check', command)) });
  };

  enter('worker');
  context.hasRefusal = false;
  const text = await work(context);
  const changes = await changesSince(context, start);
  if (!text && changes.length === 0) throw new RefuteError('reply', 'It changed no file and gave no answer.');
  report.worker = { report: text, files: statsOf(changes) };
  if (changes.length === 0 && context.hasRefusal)
    throw new RefuteError('reply', 'Every edit that it made was refused, so no file changed.');
  say(context, 'worker', { verdict: `${count(changes.length, 'file')} changed`, text });
  await check('worker');

  await review(context, changes, enter);
  const accepted = report.findings.filter(({ ruling }) => ruling === 'accepted');
  if (accepted.length === 0) return;
  await reconcile(context, accepted, enter);
  await check('reconciler');
}

/** Saves the work however the run went, and applies it only if it went well. */
async function deliver(context: Context, start: string): Promise<void> {
  const { worktree, report, signal } = context;
  const end = await snapshot(context);
  report.patch.file = await worktree.save(start, end).catch((error) => {
    report.error ??= toRefuteError(error).message;
    return null;
  });
  report.patch.text = await worktree.patch(start, end);
  report.patch.files = statsOf(await changesSince(context, start));
  if (!context.apply || start === end || signal?.aborted || outcomeOf(report) !== 'done') return;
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
      const agent = WRITERS.includes(request.speaker?.role) && options.agents?.get(request.model);
      return (agent || client).complete(request);
    },
  };
  const run = new Run(routed, options);
  const report = openReport(task, options);
  const context: Context = { ...options, run, report };

  return run.conduct<AdversarializeReport>('adversarialize', 1, async () => {
    const seats = ADVERSARIALIZE_ROLES.map((role) => speakerOf(context, role));
    run.emit({ type: 'target-start', target: 0, title: oneLine(task, 200), seats });
    let step: Step = 'setup';
    let start: string | undefined;
    try {
      await setUp(context);
      start = await snapshot(context);
      await takeTurns(context, start, (next) => {
        step = next;
      });
    } catch (error) {
      const text = toRefuteError(error).message;
      report.error = `The ${step} did not finish. ${text}`;
      say(context, step, { verdict: 'error', text });
    }
    if (start !== undefined) {
      await deliver(context, start).catch((error) => {
        report.error ??= toRefuteError(error).message;
      });
    }
    const final = { ...report, outcome: outcomeOf(report), ...run.summary };
    run.emit({ type: 'target-end', target: 0, entry: adversarializeEntry(final), result: final });
    return final;
  });
}
