import { oneLine, RefuteError, toRefuteError } from '@refute/core';
import * as z from 'zod';
import type { Labelled } from './item.js';

/** One entry of a user's file, not yet checked. */
export interface RawRecord {
  /** Such as `line 7`. */
  place: string;
  read(): unknown;
}

/** An entry without its empty cells, which a data frame saves as null. */
export function filledCells(value: unknown): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(z.looseObject({}).parse(value)).filter(([, cell]) => cell !== null),
  );
}

export const labelledShape = {
  id: z.union([z.string().trim().min(1), z.number().transform(String)], 'give each entry an id'),
  label: z.preprocess(
    (value) => (typeof value === 'string' ? value.trim().toLowerCase() : value),
    z.enum(['flawed', 'sound'], {
      error: ({ input }) =>
        `${input === undefined ? 'missing' : `unknown label ${oneLine(JSON.stringify(input), 40)}`}; write "flawed" or "sound"`,
    }),
  ),
};

export function jsonLines(text: string): RawRecord[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) =>
      line.trim() ? { place: `line ${index + 1}`, read: () => JSON.parse(line) } : [],
    );
}

export const toJsonLines = (entries: readonly object[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

function describeProblem(thrown: unknown): string {
  if (thrown instanceof SyntaxError)
    return 'this is not a whole JSON object. Write one on each line, with no list around them.';
  if (!(thrown instanceof z.ZodError)) return toRefuteError(thrown).message;
  const [issue] = thrown.issues;
  return `${issue?.path.length ? `${issue.path.join('.')}: ` : ''}${issue?.message}.`;
}

/** Every record, checked. The first that is malformed, or repeats an id, is named by its place. */
export function checkRecords<T extends Labelled>(
  source: string,
  records: readonly RawRecord[],
  check: (value: unknown) => T,
): T[] {
  if (records.length === 0) throw new RefuteError('input', `${source} holds no items.`);
  const places = new Map<string, string>();
  return records.map(({ place, read }) => {
    try {
      const record = check(read());
      const earlier = places.get(record.id);
      if (earlier) {
        throw new Error(`the id "${oneLine(record.id, 80)}" is repeated from ${earlier}. Give each its own.`);
      }
      places.set(record.id, place);
      return record;
    } catch (thrown) {
      throw new RefuteError('input', `${source}, ${place}: ${describeProblem(thrown)}`);
    }
  });
}
