import * as z from 'zod';
import { chooseSplit, type Dataset } from './read-dataset.js';
import { checkRecords, filledCells, labelledShape } from './records.js';

const commitId = z
  .string("give a commit's id")
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{4,64}$/, "give a commit's id, in hex");

const lineNumber = z.coerce
  .number('give line numbers, counted from 1')
  .int()
  .min(1, 'give line numbers, counted from 1');

/** A table's cell holds `12, 13` or `[12, 13]`. */
const toLines = (value: unknown): unknown =>
  typeof value === 'string' || typeof value === 'number'
    ? String(value)
        .split(/[\s,;[\]]+/)
        .filter(Boolean)
    : value;

/** A commit of a repository's history. An arm sees `repo` and `commit` alone. */
export const commitItemSchema = z.object({
  id: labelledShape.id,
  repo: z
    .string('name the repository, as owner/name')
    .trim()
    .min(1, 'name the repository, as owner/name')
    .refine((name) => !name.split(/[\\/]/).includes('..'), 'name the repository, as owner/name'),
  commit: commitId,
  label: labelledShape.label,
  split: z.string().trim().toLowerCase().optional(),
  /** The later commit that mended it. */
  fix: commitId.optional(),
  file: z.string().min(1).optional(),
  /** Of `file` at `commit`. */
  lines: z.preprocess(toLines, z.array(lineNumber, 'give a list of line numbers')).optional(),
  bug: z.string().trim().optional(),
  /** The model that worded `bug`. */
  labelledBy: z.string().optional(),
});

export type CommitItem = z.infer<typeof commitItemSchema>;

function checkItem(value: unknown): CommitItem {
  const { id, ...item } = commitItemSchema.partial({ id: true }).parse(filledCells(value));
  if (item.lines?.length && !item.file) throw new Error('"lines" needs the "file" that they are in.');
  // Two bugs of one commit are related items.
  const fix = item.fix ? `#${item.fix.slice(0, 7)}` : '';
  return { id: id ?? `${item.repo}@${item.commit.slice(0, 12)}${fix}`, ...item };
}

/** Whether the entries name commits, as opposed to holding a claim, a diff or a finding. The first decides. */
export function namesCommits({ records: [first] }: Dataset): boolean {
  try {
    const { repo, commit, claim, diff, finding } = filledCells(first?.read());
    return (repo ?? commit) !== undefined && (claim ?? diff ?? finding) === undefined;
  } catch {
    return false;
  }
}

export function checkCommitItems({ name, records }: Dataset, split: string): CommitItem[] {
  return chooseSplit(name, checkRecords(name, records, checkItem), split);
}
