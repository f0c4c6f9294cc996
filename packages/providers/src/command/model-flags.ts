// The flags that both commands share. It loads for --help, so it is an entry point that imports nothing else.
import { type Command, InvalidArgumentError, Option } from 'commander';

export { type CommandLineOptions, EXIT, type ExitCode, runCommandLine } from './run-command-line.js';
export { addSettingFlags, commaList, type FlagSetting } from './setting-flags.js';

export interface ModelFlags {
  model?: string;
  models?: string[];
  local?: boolean;
  concurrency?: number;
  timeout?: number;
  budget?: number;
  cache?: string;
  batchOut?: string;
  batchIn?: string;
}

/** Node's timers overflow past 24 days. */
const MAX_SECONDS = 1_000_000;

export function wholeNumber(value: string): number {
  if (!/^\d+(?:[,_]\d{3})*$/.test(value) || !/[1-9]/.test(value)) {
    throw new InvalidArgumentError('Give a whole number of at least 1.');
  }
  return Number(value.replace(/[,_]/g, ''));
}

function seconds(value: string): number {
  const amount = Number(value);
  if (!(amount > 0 && amount <= MAX_SECONDS))
    throw new InvalidArgumentError('Give a number of seconds above 0.');
  return amount;
}

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Models:')
    .addOption(
      new Option(
        '-m, --model <model>',
        'such as openai:NAME, anthropic:NAME, ollama:NAME, claude or vendor/NAME',
      ).conflicts('models'),
    )
    .option('--local', 'run a small model in this process: no key, server or GPU')
    .option('--concurrency <n>', 'calls in flight in the whole run (default 16)', wholeNumber)
    .option('--timeout <seconds>', 'for one call, which is tried twice', seconds);
}

export function addSpendingFlags(command: Command): Command {
  return command
    .optionsGroup('Cost:')
    .option('--budget <tokens>', 'start no call that is expected to pass this total', wholeNumber)
    .option('--cache <dir>', 'keep replies here, so that a second run pays only for what is new')
    .option('--batch-out <file>', 'write pending calls as an OpenAI batch file (needs --cache)')
    .option('--batch-in <file>', "read a batch's results into the cache, and go on");
}
