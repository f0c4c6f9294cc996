import * as z from 'zod';
import { type Item, subjectOf } from './item.js';
import { chooseSplit, type Dataset, readDataset } from './read-dataset.js';
import { checkRecords, filledCells, labelledShape } from './records.js';

const KINDS = ['claim', 'diff', 'finding'] as const;

const fromJsonCell = (value: unknown): unknown =>
  typeof value === 'string' && value.trimStart().startsWith('{') ? JSON.parse(value) : value;

function toLocation(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const [, file = value, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(value.trim()) ?? [];
  return { file, line: line ? Number(line) : null };
}

const itemSchema = z.object({
  ...labelledShape,
  split: z.string().trim().toLowerCase().optional(),
  hard: z.union([z.boolean(), z.string().trim().pipe(z.stringbool())], 'write true or false').optional(),
  claim: z.string().trim().optional(),
  diff: z.string().optional(),
  finding: z.string().trim().min(1).optional(),
  location: z
    .preprocess(
      (value) => toLocation(fromJsonCell(value)),
      z.object({ file: z.string().min(1), line: z.int().positive().nullable().default(null) }),
    )
    .optional(),
  files: z.preprocess(fromJsonCell, z.record(z.string(), z.string())).optional(),
});

function checkItem(value: unknown): Item {
  const item = itemSchema.parse(filledCells(value));
  if (KINDS.filter((kind) => item[kind] !== undefined).length !== 1) {
    throw new Error('give exactly one of "claim", "diff" and "finding".');
  }
  // Refuses an empty claim or a broken diff now, before any call is paid for.
  subjectOf(item);
  return item;
}

/** The claims, diffs or findings of a data set, in one split or in `all`. */
export function checkItems(dataset: Dataset, split: string): Item[] {
  return chooseSplit(dataset.name, checkRecords(dataset.name, dataset.records, checkItem), split);
}

export async function readItems(name: string, split: string = 'all'): Promise<Item[]> {
  return checkItems(await readDataset(name), split);
}
