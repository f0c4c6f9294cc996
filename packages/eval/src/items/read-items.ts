import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RefuteError } from '@refute/core';
import { parseTable, readText } from '@refute/providers';
import * as z from 'zod';
import { dataFolder } from '../installation.js';
import { type Item, subjectOf } from './item.js';
import { checkRecords, jsonLines, labelledShape, type RawRecord } from './records.js';

const SHIPPED = ['claims', 'diffs', 'findings', 'injections'];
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
  // A data frame saves its empty cells as null.
  const filled = Object.entries(z.looseObject({}).parse(value)).filter(([, cell]) => cell !== null);
  const item = itemSchema.parse(Object.fromEntries(filled));
  if (KINDS.filter((kind) => item[kind] !== undefined).length !== 1) {
    throw new Error('give exactly one of "claim", "diff" and "finding".');
  }
  // Refuses an empty claim or a broken diff now, before any call is paid for.
  subjectOf(item);
  return item;
}

async function tableRecords(source: string, text: string): Promise<RawRecord[]> {
  const [header, ...rows] = await parseTable(text);
  const names = header?.cells.map((name) => name.trim().toLowerCase()) ?? [];
  if (!names.includes('id') || !names.includes('label')) {
    throw new RefuteError(
      'input',
      `${source} is neither JSONL nor a table with the columns id, label, and claim, diff or finding.`,
    );
  }
  return rows.map(({ number, cells: row }) => ({
    place: `row ${number}`,
    read() {
      if (row.slice(names.length).some((cell) => cell.trim())) {
        throw new Error('it has more cells than the header. Put text that holds the separator in quotes.');
      }
      return Object.fromEntries(row.flatMap((cell, column) => (cell.trim() ? [[names[column], cell]] : [])));
    },
  }));
}

/** The items of a shipped data set, or of a JSONL or CSV file, in one split or in `all`. */
export async function readItems(dataset: string, split: string = 'all'): Promise<Item[]> {
  const isShipped = SHIPPED.includes(dataset);
  if (!isShipped && dataset !== '-' && !existsSync(dataset)) {
    throw new RefuteError('input', `"${dataset}" is neither a file nor one of ${SHIPPED.join(', ')}.`);
  }
  const text = await readText(isShipped ? join(dataFolder(), `${dataset}.jsonl`) : dataset);
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(dataset) || /^\s*(?:\{|$)/.test(text);
  const items = checkRecords(
    dataset,
    isJson ? jsonLines(text) : await tableRecords(dataset, text),
    checkItem,
  );
  const chosen = items.filter((item) => split === 'all' || item.split === split);
  if (chosen.length > 0) return chosen;
  throw new RefuteError('input', `No item of ${dataset} is in the split "${split}". Use --split all.`);
}
