import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { RefuteError, type Report, type ReportFormat, renderReport, toRefuteError } from '@refute/core';
import type { OutputFlags } from './flags.js';

const FORMAT_BY_EXTENSION: Record<string, ReportFormat> = {
  '.json': 'json',
  '.md': 'markdown',
  '.sarif': 'sarif',
  '.txt': 'text',
};

export interface Output {
  format: ReportFormat;
  /** Absent for standard output. */
  file?: string;
}

function writing(file: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw new RefuteError(
      'input',
      `Cannot write ${file}: ${toRefuteError(error).message}. Choose another place.`,
    );
  }
}

/** Fails now, rather than after the run has been paid for. */
export function prepareFile(file: string): string {
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? file : dirname(file), constants.W_OK);
  });
  return file;
}

export function saveFile(file: string, text: string): void {
  writing(file, () => writeFileSync(file, text));
}

export function planOutput({ format, json, output }: OutputFlags, fallback: ReportFormat): Output {
  if (json && format && format !== 'json') {
    throw new RefuteError('input', `--json and --format ${format} disagree. Give one of them.`);
  }
  const file = output === undefined || output === '-' ? undefined : prepareFile(output);
  const implied = json ? 'json' : FORMAT_BY_EXTENSION[extname(file ?? '').toLowerCase()];
  return { format: format ?? implied ?? fallback, file };
}

export function writeReport(report: Report, { format, file }: Output, sarifSource?: unknown): void {
  const text = renderReport(report, format, sarifSource);
  if (file === undefined) return void process.stdout.write(text);
  try {
    saveFile(file, text);
  } catch (error) {
    // The report has been paid for.
    process.stdout.write(text);
    throw error;
  }
}
