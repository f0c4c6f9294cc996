import { fstatSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { RefuteError, toRefuteError } from '@refute/core';
import { prepareFile, saveFile } from '../system/files/save-file.js';

const STANDARD_OUTPUT = 1;

export interface Output<Format extends string = string> {
  format: Format;
  /** Absent for standard output. */
  file?: string;
}

/** Where a report goes, and in which format: by the flags, else the file's extension, else `fallback`. */
export function planOutput<Format extends string>(
  { format, json, output }: { format?: Format; json?: boolean; output?: string },
  byExtension: Record<string, Format>,
  fallback: Format,
): Output<Format | 'json'> {
  if (json && format && format !== 'json') {
    throw new RefuteError('input', `--json and --format ${format} disagree. Give one of them.`);
  }
  const file = output === undefined || output === '-' ? undefined : prepareFile(output);
  const implied = json ? 'json' : byExtension[extname(file ?? '').toLowerCase()];
  return { format: format ?? implied ?? fallback, file };
}

/** Writes to standard output, whole or with an error. */
export function printOutput(text: string): void {
  if (!fstatSync(STANDARD_OUTPUT).isFile()) return void process.stdout.write(text);
  try {
    // To a file, process.stdout writes once, and never notices that a full disk took only a part.
    writeFileSync(STANDARD_OUTPUT, text);
  } catch (cause) {
    const { message } = toRefuteError(cause);
    throw new RefuteError(
      'input',
      `Cannot write to standard output (${message}). Save the report with -o FILE.`,
    );
  }
}

export function writeOutput(text: string, { file }: Pick<Output, 'file'>): void {
  if (file === undefined) return void printOutput(text);
  try {
    saveFile(file, text);
  } catch (error) {
    // The report has been paid for.
    process.stdout.write(text);
    throw error;
  }
}
