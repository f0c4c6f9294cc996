import type { Vote } from '@refute/core';
import * as z from 'zod';
import { ARM_NAMES } from './arms.js';
import type { RunFolder, RunFormat } from './run-folder.js';

export const RUN_FORMAT = 1;

/** `run.json`. Its version covers every file of the folder. */
export const manifestSchema = z.object({
  schemaVersion: z.literal(RUN_FORMAT),
  dataset: z.string(),
  /** Of all the items in the split, sampled or not. */
  itemsHash: z.string(),
  split: z.string(),
  seed: z.number(),
  arms: z.array(z.enum(ARM_NAMES)).min(1),
  model: z.string(),
  models: z.array(z.string()),
  examiner: z.string().optional(),
  promptVersion: z.string(),
  /** The sample, in the order in which it runs. */
  items: z.array(
    z.object({ id: z.string(), label: z.enum(['flawed', 'sound']), hard: z.boolean(), title: z.string() }),
  ),
});

export const usageSchema = z.object({
  calls: z.number(),
  promptTokens: z.number(),
  cachedTokens: z.number(),
  completionTokens: z.number(),
  costUsd: z.number().optional(),
});

/** A line of `calls.jsonl`: one reply, and what it cost. */
export const callSchema = z.object({
  key: z.string(),
  /** The key of the turn before it in its conversation. */
  follows: z.string().optional(),
  model: z.string(),
  text: z.string(),
  usable: z.boolean(),
  usage: usageSchema,
  /** Whether the tokens were estimated from the text, as nobody reported them. */
  estimated: z.boolean(),
  /** Null for a reply from a cache or a batch. */
  ms: z.number().nullable(),
});

const voteSchema = z.looseObject({
  lens: z.string(),
  model: z.string(),
  status: z.enum(['refuted', 'holds', 'abstained', 'overruled', 'error']),
  confidence: z.number(),
});

/** A line of `results.jsonl`: one arm on one item. A later line replaces an earlier one. */
export const resultSchema = z.object({
  id: z.string(),
  arm: z.enum(ARM_NAMES),
  outcome: z.enum(['refuted', 'survived', 'inconclusive']),
  reason: z.string(),
  votes: z.array(z.custom<Vote>((vote) => voteSchema.safeParse(vote).success)),
  error: z.string().nullable(),
  /** What the arm would have cost alone, shared calls included. */
  usage: usageSchema,
  estimated: z.boolean(),
  latencyMs: z.number().nullable(),
  promptVersion: z.string(),
  commit: z.string().nullable(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Call = z.infer<typeof callSchema>;
export type Result = z.infer<typeof resultSchema>;

/** A run on claims, diffs or findings, in which the verdict is scored. */
export type VerdictRun = RunFolder<Manifest, Result>;

export const VERDICT_RUN: RunFormat<Manifest, Result> = {
  manifest: manifestSchema,
  result: resultSchema,
  settings: (run) => ({
    '--split': run.split,
    items: run.itemsHash,
    '--seed': run.seed,
    '--model': run.model,
    '--models': run.models,
    '--examiner': run.examiner,
    '--arms': run.arms,
    'prompt version': run.promptVersion,
  }),
};
