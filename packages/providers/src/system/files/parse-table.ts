import { RefuteError } from '@refute/core';

/** A text read with one separator. */
export interface TableReading {
  /** Its first rows, without the empty ones. */
  sample: string[][];
  /** Every row that is not empty, stopping after `max` of them. `onRow` gets each one's number in the sheet. */
  rows(max?: number, onRow?: (number: number) => void): string[][];
}

const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 30;
const SAMPLE_LENGTH = 200_000;
const MAX_CELLS = 10_000_000;

/** The rows of a table as a spreadsheet saves it, from its header on. Title rows and empty rows are dropped. */
export async function parseTable(text: string): Promise<Array<{ number: number; cells: string[] }>> {
  const readings = await tableReadings(text);
  const best = readings.reduce((one, other) => (regularity(other) > regularity(one) ? other : one));
  const numbers: number[] = [];
  const rows = best.rows(undefined, (number) => numbers.push(number));
  return rows
    .map((cells, index) => ({ number: numbers[index] ?? 0, cells }))
    .slice(Math.max(headerOf(best.sample).at, 0));
}

/** One reading for each separator that the text may have. */
export async function tableReadings(input: string): Promise<TableReading[]> {
  const { default: papa } = await import('papaparse');
  const [hint = '', named] = /^\ufeff?(?:"?sep=(.)"?[,;\t]*(?:\r\n?|\n))?/i.exec(input) ?? [];
  // The library takes one kind of line end for the whole text, and edited files mix them.
  const text = input.slice(hint.length).replace(/\r\n?/g, '\n');

  const read = (
    part: string,
    delimiter: string,
    max: number,
    strict: boolean,
    onRow?: (number: number) => void,
  ): string[][] => {
    checkCells(part, delimiter);
    const rows: string[][] = [];
    let row = 0;
    papa.parse<string[]>(part, {
      delimiter,
      // The fast mode splits all the text first, however few rows are wanted.
      fastMode: false,
      step({ data, errors }, parser) {
        row++;
        if (strict && errors.length) {
          throw new RefuteError(
            'input',
            `Row ${row} of the table has a stray or unclosed quote. Save it again as CSV.`,
          );
        }
        if (!data.some((cell) => cell.trim())) return;
        onRow?.(row);
        if (rows.push(data) >= max) parser.abort();
      },
    });
    return rows;
  };
  return (named ? [named] : SEPARATORS).map((delimiter) => ({
    sample: read(text.slice(0, SAMPLE_LENGTH), delimiter, SAMPLE_ROWS, false),
    rows: (max = Number.POSITIVE_INFINITY, onRow) => read(text, delimiter, max, true, onRow),
  }));
}

/** A row is parsed whole, so one of millions of cells would run out of memory. */
function checkCells(text: string, separator: string): void {
  let cells = 0;
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) {
    if (++cells > MAX_CELLS)
      throw new RefuteError('input', 'The table is over the limit of 10 million cells. Split it.');
  }
}

/** The first row of the commonest width that fills most of its cells, and how many rows are that wide. */
function headerOf(sample: string[][]): { at: number; width: number; alike: number } {
  const alike = (width: number): number => sample.filter((row) => row.length === width).length;
  const [width = 0] = sample
    .map((row) => row.length)
    .filter((cells) => cells > 1)
    .sort((one, other) => alike(other) - alike(one) || other - one);
  const at = sample.findIndex(
    (row) => row.length >= width && row.filter((cell) => cell.trim()).length > width / 2,
  );
  return { at, width, alike: alike(width) };
}

function regularity({ sample }: TableReading): number {
  const { width, alike } = headerOf(sample);
  return alike + width / 1000;
}
