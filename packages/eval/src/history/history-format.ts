import * as z from 'zod';
import { commitItemSchema } from '../items/commit-items.js';
import { type RunFolder, type RunFormat, readManifest } from '../run/run-folder.js';
import { manifestSchema, resultSchema } from '../run/run-format.js';

export const HISTORY_FORMAT = 2;
export const HISTORY_ARMS = ['agent', 'review', 'proved'] as const;
export type HistoryArm = (typeof HISTORY_ARMS)[number];

/** `run.json` of a run on commits. */
export const historyManifestSchema = manifestSchema.extend({
  schemaVersion: z.literal(HISTORY_FORMAT),
  arms: z.array(z.enum(HISTORY_ARMS)).min(1),
  /** Those of `refute review` that were given, by their flags. */
  settings: z.record(z.string(), z.string()),
  judge: z.string().optional(),
  items: z.array(commitItemSchema),
});

/** A finding that stands. */
const findingSchema = z.object({
  title: z.string(),
  file: z.string(),
  line: z.number().nullable(),
  trigger: z.string(),
  explanation: z.string(),
  blocks: z.boolean(),
  proved: z.boolean(),
});

/** What the judge said of one finding. */
const markSchema = z.object({
  rationale: z.string(),
  isBug: z.boolean(),
  /** The index of another finding that says the same. */
  sameAs: z.number().nullable(),
  isFalse: z.boolean(),
});

/** A line of its `results.jsonl`. A later line replaces an earlier one. */
export const historyResultSchema = resultSchema.omit({ votes: true, reason: true }).extend({
  arm: z.enum(HISTORY_ARMS),
  outcome: z.enum(['refuted', 'survived', 'inconclusive', 'skipped']),
  /** In the arm's own order. */
  findings: z.array(findingSchema),
  /** The arm's whole report, relative to the run's folder. */
  report: z.string(),
  freshTokens: z.number(),
  /** A mark for each finding. */
  judgement: z.object({ model: z.string(), marks: z.array(markSchema) }).optional(),
});

export type HistoryManifest = z.infer<typeof historyManifestSchema>;
export type HistoryResult = z.infer<typeof historyResultSchema>;
export type StandingFinding = z.infer<typeof findingSchema>;
export type Mark = z.infer<typeof markSchema>;

/** A run on commits, in which the bug is scored. */
export type HistoryRun = RunFolder<HistoryManifest, HistoryResult>;

export const HISTORY_RUN: RunFormat<HistoryManifest, HistoryResult> = {
  manifest: historyManifestSchema,
  result: historyResultSchema,
  // The prompt version is not among them: a judge may come to a finished run after the prompts have changed.
  settings: (run) => ({
    '--split': run.split,
    items: run.itemsHash,
    '--seed': run.seed,
    '--model': run.model,
    '--models': run.models,
    '--examiner': run.examiner,
    '--arms': run.arms,
    ...run.settings,
  }),
};

/** Whether the run's judge, if it has one, has seen this result. */
export const isJudged = ({ judge }: HistoryManifest, { judgement }: HistoryResult): boolean =>
  judgement?.model === judge;

export async function holdsHistoryRun(dir: string): Promise<boolean> {
  const { schemaVersion } = await readManifest(dir, z.object({ schemaVersion: z.unknown() }));
  return schemaVersion === HISTORY_FORMAT;
}
