import { join } from 'node:path';
import {
  failsReview,
  findingStands,
  type LLMClient,
  planDiff,
  type ReviewReport,
  renderJson,
  toRefuteError,
} from '@refute/core';
import type { PlannedReview } from '@refute/jobs';
import { prepareFile, writeOutput } from '@refute/providers';
import { fingerprint } from '../fingerprint.js';
import { ownCommit } from '../installation.js';
import type { CommitItem } from '../items/commit-items.js';
import { CallLog } from '../run/call-log.js';
import { CallMeter } from '../run/call-meter.js';
import { defaultConcurrency, type RunItemsOptions } from '../run/run-items.js';
import { endsRun, type Stop, workThrough } from '../run/work-through.js';
import { planCommit, type ReviewSetup, runHistoryArm } from './history-arms.js';
import { type HistoryArm, type HistoryResult, type HistoryRun, isJudged } from './history-format.js';
import { judgeFindings } from './judge-findings.js';

const DEFAULT_REFUTERS = 2;

export interface Task {
  item: CommitItem;
  arm: HistoryArm;
  /** False when only the judge is left. */
  needsReview: boolean;
}

export function tasksLeft(run: HistoryRun): Task[] {
  const { items, arms } = run.manifest;
  return items.flatMap((item) =>
    arms.flatMap((arm) => {
      const result = run.result(item.id, arm);
      const needsReview = result?.error !== null;
      return needsReview || !isJudged(run.manifest, result) ? { item, arm, needsReview } : [];
    }),
  );
}

/** An id may hold anything, so a part of its digest keeps like names apart. */
const reportFile = ({ item: { id }, arm }: Task): string =>
  `reports/${arm}/${id.replace(/[^\w-]+/g, '-').slice(0, 80)}-${fingerprint(id).slice(0, 6)}.json`;

function summarise(report: ReviewReport): Pick<HistoryResult, 'outcome' | 'findings' | 'error'> {
  const failures = [
    ...report.refuters.flatMap(({ error }) => error ?? []),
    ...report.findings.flatMap(({ unexamined, rationale }) => (unexamined ? rationale : [])),
  ];
  return {
    outcome: report.outcome,
    findings: report.findings.filter(findingStands).map((finding) => ({
      title: finding.title,
      file: finding.location.file,
      line: finding.location.line ?? null,
      trigger: finding.trigger,
      explanation: finding.explanation,
      blocks: failsReview(finding, report.failOn),
      proved: finding.status === 'proved',
    })),
    error: failures[0] ?? null,
  };
}

/** Reviews and judges what is left of a run, and saves each result. Gives the reason if work is left. */
export async function runCommits(
  client: LLMClient,
  run: HistoryRun,
  setup: ReviewSetup,
  options: RunItemsOptions & { contextTokens?: number },
): Promise<Stop> {
  const { model, models, examiner, judge, promptVersion } = run.manifest;
  const { refuters = DEFAULT_REFUTERS } = setup.settings;
  const { concurrency = defaultConcurrency([model, ...models], refuters), signal, contextTokens } = options;
  const context = { ...setup.context, signal };
  const log = await CallLog.open(run.callsFile, client);
  const commit = ownCommit();

  async function review(task: Task, planned: PlannedReview): Promise<Stop> {
    const meter = new CallMeter(log);
    // The budget is the whole run's, and the client keeps it.
    const given = { model, models, examiner, concurrency, contextTokens, signal, budgetTokens: undefined };
    const report = await runHistoryArm(task.arm, meter, planned, given, context);
    if (report.stopped) return report.stopped;
    const cost = meter.cost(concurrency);
    const file = prepareFile(join(run.dir, reportFile(task)));
    writeOutput(renderJson({ ...report, usage: cost.usage }), { file });
    run.save({
      id: task.item.id,
      arm: task.arm,
      ...summarise(report),
      report: reportFile(task),
      ...cost,
      freshTokens: meter.freshTokens,
      promptVersion,
      commit,
    });
    return undefined;
  }

  async function mark({ item, arm }: Task, { change, options: { exclude } }: PlannedReview): Promise<void> {
    const result = run.result(item.id, arm);
    if (!judge || !result) return;
    const [whole] = planDiff(change.files, { exclude, maxBytes: Number.POSITIVE_INFINITY }).targets;
    const bug = item.label === 'flawed' ? item.bug : undefined;
    const input = { diff: whole?.text ?? '', workspace: change.workspace, bug, findings: result.findings };
    const marks = await judgeFindings(new CallMeter(log), input, { model: judge, signal });
    run.save({ ...result, judgement: { model: judge, marks } });
  }

  let failure: Stop;
  const stopped = await workThrough(
    tasksLeft(run),
    Math.max(1, Math.floor(concurrency / refuters)),
    async (task) => {
      try {
        const planned = await planCommit(task.item, { ...setup, context });
        const stop = task.needsReview ? await review(task, planned) : undefined;
        if (stop) return stop;
        await mark(task, planned);
      } catch (thrown) {
        const { code, message } = toRefuteError(thrown);
        if (endsRun(code)) return { code, message };
        // One commit that cannot be read or judged must not hold up the others.
        failure ??= { code, message: `${task.item.id}: ${message}` };
      }
      options.onDone();
      return undefined;
    },
  );
  return stopped ?? failure;
}
