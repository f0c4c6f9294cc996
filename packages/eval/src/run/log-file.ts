import { appendFileSync, createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { RefuteError, toRefuteError } from '@refute/core';
import type * as z from 'zod';

/** The entries of an append-only JSONL file. A line that a kill cut short is passed over: its work is done again. */
export async function readLog<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
  if (!existsSync(path)) return [];
  const entries: T[] = [];
  let number = 0;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    number++;
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      continue;
    }
    const { data, success } = schema.safeParse(value);
    if (!success) throw new RefuteError('input', `${path}, line ${number}, is damaged. Delete that line.`);
    entries.push(data);
  }
  return entries;
}

export function appendText(path: string, text: string): void {
  try {
    appendFileSync(path, text);
  } catch (thrown) {
    throw new RefuteError('input', `Cannot write ${path}: ${toRefuteError(thrown).message}.`);
  }
}

/** Writes at once, so that a kill loses nothing that was paid for. */
export function appendEntry(path: string, entry: object): void {
  appendText(path, `${JSON.stringify(entry)}\n`);
}
