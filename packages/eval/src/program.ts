import { addModelFlags, addSpendingFlags, commaList, wholeNumber } from '@refute/providers/flags';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };

function seed(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

function share(value: string): number {
  const amount = value.endsWith('%') ? Number(value.slice(0, -1)) / 100 : Number(value);
  if (!(amount > 0 && amount < 1))
    throw new InvalidArgumentError('Give a share between 0 and 1, such as 0.1 or 10%.');
  return amount;
}

const EXAMPLES = `
Examples:
  refute-eval run claims --split test --out runs/claims
  refute-eval report runs/claims -o report.html
  refute-eval calibrate runs/claims --max-false-alarm 0.1 -o calibration.json
  refute-eval score votes.jsonl --json`;

function addRun(root: Command): void {
  const command = root
    .command('run')
    .description('ask models about labelled items; run it again to resume')
    .argument('[dataset]', 'claims, diffs, findings, injections, or a JSONL or CSV file', 'claims')
    .requiredOption('--out <dir>', 'the folder that keeps the run')
    .option('--arms <a,b>', 'of single, panel, examined, hetero, hetero-examined, verify, spar', commaList)
    .addOption(new Option('--split <split>', 'which items').choices(['dev', 'test', 'all']).default('all'))
    .option('--limit <n>', 'at most this many items, twins kept together; may rise on resume', wholeNumber)
    .option('--seed <n>', 'decides the sample and its order', seed, 1);
  addModelFlags(command)
    .option('--models <a,b>', 'for the hetero arms; the other arms use -m, or else the first', commaList)
    .option('--examiner <model>', 'the model that cross-examines');
  addSpendingFlags(command)
    .addHelpText('after', "\nBatch files use the run's own cache unless --cache names another.")
    .action(async (dataset, flags) => (await import('./commands/run.js')).run(dataset, flags));
}

function addReport(root: Command): void {
  root
    .command('report')
    .description('tables and plots from a run, with no model call')
    .argument('<dir>', "a run's folder")
    .addOption(
      new Option('--format <format>', "default: by the file's ending, else text").choices([
        'text',
        'markdown',
        'json',
        'html',
      ]),
    )
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write the report here')
    .action(async (dir, flags) => (await import('./commands/report.js')).report(dir, flags));
}

function votesCommand(root: Command, name: string): Command {
  return root
    .command(name)
    .argument('<votes>', "a run's folder, or a JSONL file of recorded votes")
    .option('--arm <arm>', 'whose votes, in a run (default: the nearest to what refute runs)');
}

function addCalibrate(root: Command): void {
  votesCommand(root, 'calibrate')
    .description('fit weights and a threshold for refute --calibration')
    .option('--max-false-alarm <share>', 'the budget, kept at 95% confidence', share, 0.1)
    .option('-o, --output <file>', 'write the calibration here')
    .action(async (source, flags) => (await import('./commands/calibrate.js')).calibrate(source, flags));
}

function addScore(root: Command): void {
  votesCommand(root, 'score')
    .description('recall, false alarms and accuracy of a majority, or of a calibration')
    .option('--calibration <file>', 'decide by this calibration')
    .option('--json', 'print JSON')
    .action(async (source, flags) => (await import('./commands/score.js')).score(source, flags));
}

/** Runs a command line, and gives its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const root = new Command('refute-eval')
    .description('Measures refute on labelled items, and calibrates a panel.')
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .exitOverride()
    .showHelpAfterError('Add --help for the flags and examples.');
  for (const add of [addRun, addReport, addCalibrate, addScore]) add(root);
  try {
    await root.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    return (await import('@refute/providers')).reportFailure(error);
  }
}
