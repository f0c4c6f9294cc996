import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine, RefuteError } from '@refute/core';
import { parseTable, readText } from '@refute/providers';
import { dataFolder } from '../installation.js';
import { jsonLines, type RawRecord } from './records.js';

const SHIPPED = ['claims', 'diffs', 'findings', 'injections', 'regressions'];

export interface Dataset {
  name: string;
  records: RawRecord[];
}

async function tableRecords(source: string, text: string): Promise<RawRecord[]> {
  const [header, ...rows] = await parseTable(text);
  const names = header?.cells.map((name) => name.trim().toLowerCase()) ?? [];
  if (!(names.includes('id') || names.includes('commit')) || !names.includes('label')) {
    throw new RefuteError(
      'input',
      `${source} is neither JSONL nor a table with the columns id, label, and claim, diff, finding or commit.`,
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

/** The unchecked entries of a shipped data set, or of a JSONL or CSV file. */
export async function readDataset(name: string): Promise<Dataset> {
  const isShipped = SHIPPED.includes(name);
  if (!isShipped && name !== '-' && !existsSync(name)) {
    throw new RefuteError('input', `"${name}" is neither a file nor one of ${SHIPPED.join(', ')}.`);
  }
  const text = await readText(isShipped ? join(dataFolder(), `${name}.jsonl`) : name);
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(name) || /^\s*(?:\{|$)/.test(text);
  return { name, records: isJson ? jsonLines(text) : await tableRecords(name, text) };
}

export function chooseSplit<T extends { split?: string }>(
  source: string,
  items: readonly T[],
  split: string,
): T[] {
  const chosen = items.filter((item) => split === 'all' || item.split === split);
  if (chosen.length > 0) return chosen;
  throw new RefuteError('input', `No item of ${source} is in the split "${split}". Use --split all.`);
}

/** The items whose id or commit starts with one of `ids`, or all of them. */
export function chooseIds<T extends { id: string; commit?: string }>(
  source: string,
  items: T[],
  ids: readonly string[] | undefined,
): T[] {
  if (!ids) return items;
  const matches = ({ id, commit }: T, start: string): boolean =>
    [id, commit].some((name) => name?.startsWith(start));
  const unknown = ids.find((start) => !items.some((item) => matches(item, start)));
  if (unknown === undefined) return items.filter((item) => ids.some((start) => matches(item, start)));
  throw new RefuteError(
    'input',
    `No item of ${source}, in this split, starts with "${oneLine(unknown, 80)}".`,
  );
}
