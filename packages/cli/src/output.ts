import { type Report, type ReportFormat, renderReport, toRefuteError } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { type Output, planOutput, printNotice, writeOutput } from '@refute/providers';

const FORMAT_BY_EXTENSION: Record<string, ReportFormat> = {
  '.json': 'json',
  '.md': 'markdown',
  '.sarif': 'sarif',
  '.txt': 'text',
};

export type ReportOutput = Output<ReportFormat>;

export function planReport(settings: Settings, fallback: ReportFormat): ReportOutput {
  return planOutput(settings, FORMAT_BY_EXTENSION, fallback);
}

/** False, after saying why, if the report could not be written. An earlier report then stays as it was. */
export function writeReport(report: Report, output: ReportOutput, sarifSource?: unknown): boolean {
  const text = renderReport(report, output.format, sarifSource);
  try {
    writeOutput(text, output);
    return true;
  } catch (error) {
    printNotice(toRefuteError(error).message);
    return false;
  }
}
