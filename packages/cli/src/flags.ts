// This file loads for --help, so it imports neither core nor the providers themselves.
import type { ReportFormat } from '@refute/core';
import { addSpendingFlags, type ModelFlags as SharedFlags } from '@refute/providers/flags';
import { type Command, Option } from 'commander';

export { addModelFlags, commaList, wholeNumber } from '@refute/providers/flags';

export interface ModelFlags extends SharedFlags {
  dryRun?: boolean;
}

export interface OutputFlags {
  format?: ReportFormat;
  json?: boolean;
  output?: string;
  plain?: boolean;
}

export interface RepoFlags {
  /** False for `--no-repo`. */
  repo?: string | false;
}

const FORMATS: ReportFormat[] = ['text', 'json', 'markdown', 'sarif'];

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addCostFlags(command: Command): Command {
  return addSpendingFlags(command).option('--dry-run', 'count targets, calls and tokens; needs no key');
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .addOption(new Option('--format <format>', "of the report (default: by -o's extension)").choices(FORMATS))
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write the report to this file')
    .option('--plain', 'no live view, even on a terminal')
    .option('--no-fail', 'always exit 0');
}
