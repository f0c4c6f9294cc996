import { addModelFlags, addSpendingFlags, commaList, wholeNumber } from '@refute/providers/flags';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };

function seed(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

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
  addSpendingFlags(command).action(async (dataset, flags) =>
    (await import('./commands/run.js')).run(dataset, flags),
  );
}

/** Runs a command line, and gives its exit code. */
export async function runProgram(args: string[]): Promise<number> {
  const root = new Command('refute-eval')
    .description('Measures refute on labelled items, and calibrates a panel.')
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('Add --help for the flags and examples.');
  addRun(root);
  try {
    await root.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    return (await import('@refute/providers')).reportFailure(error);
  }
}
