import { extname } from 'node:path';
import { RefuteError, type Report, type ReportFormat, renderReport } from '@refute/core';
import { prepareFile, saveFile } from '@refute/providers';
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
