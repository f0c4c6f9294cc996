import { describeSetting, type SettingName } from '@refute/jobs/settings';
import { addSettingFlags, commaList, runCommandLine, wholeNumber } from '@refute/providers/flags';
import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { REVIEW_SETTINGS } from './review-settings.js';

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

/** The first second of a day, in UTC. */
function dayStart(value: string): number {
  const time = /^\d{4}-\d\d-\d\d$/.test(value) ? Date.parse(value) : Number.NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(value)) {
    throw new InvalidArgumentError('Give a date such as 2025-01-31.');
  }
  return time / 1000;
}

const dayEnd = (value: string): number => dayStart(value) + 24 * 3600 - 1;

const splitOption = (): Option =>
  new Option('--split <split>', 'which items').choices(['dev', 'test', 'all']).default('all');

const reposOption = (): Option =>
  new Option('--repos <dir>', 'holds each clone at owner/name (default: the current repository)');

function addSettings(
  command: Command,
  names: SettingName[],
  help: Partial<Record<SettingName, string>>,
): Command {
  return addSettingFlags(
    command,
    names.map((name) => ({ ...describeSetting(name), ...(help[name] && { help: help[name] }) })),
  );
}

const CALL_SETTINGS: SettingName[] = [
  'local',
  'concurrency',
  'timeout',
  'maxOutputTokens',
  'budget',
  'cache',
  'batchOut',
  'batchIn',
];

const EXAMPLES = `
Examples:
  refute-eval mine --limit 30 -o items.jsonl
  refute-eval run items.jsonl --arms agent,review --out runs/mine
  refute-eval report runs/mine -o report.html
  refute-eval run claims --split test --out runs/claims
  refute-eval calibrate runs/claims --max-false-alarm 0.1 -o calibration.json
  refute-eval score votes.jsonl --json`;

function addMine(root: Command): void {
  const command = root
    .command('mine')
    .description('find commits that a later fix had to mend, and quiet ones as controls')
    .argument('[dir]', 'a clone with its whole history', '.')
    .option('-o, --output <file>', 'write the items here, as JSONL')
    .option('--since <date>', 'only commits of this day or later', dayStart)
    .option('--until <date>', 'only commits of this day or earlier; their fixes may be later', dayEnd)
    .option('--min-lines <n>', 'the fewest source lines that a commit changes', wholeNumber, 1)
    .option('--max-lines <n>', 'the most source lines that a commit changes', wholeNumber, 1500)
    .option('--max-fix-lines <n>', 'the most source lines that a fix changes', wholeNumber, 20)
    .option('--limit <n>', 'at most this many flawed commits, the last mended first', wholeNumber);
  addSettings(command, ['model', ...CALL_SETTINGS], {
    model: 'reads each fix and commit, drops those that are no bug, and words the bug',
  }).action(async (dir, flags) => (await import('./commands/mine.js')).mine(dir, flags));
}

function addLabel(root: Command): void {
  const command = root
    .command('label')
    .description('let a model read mined items, drop those that are no bug, and word the bugs')
    .argument('<items>', 'from refute-eval mine')
    .option('-o, --output <file>', 'write the items here, as JSONL')
    .addOption(reposOption());
  addSettings(command, ['model', ...CALL_SETTINGS], {}).action(async (items, flags) =>
    (await import('./commands/label.js')).label(items, flags),
  );
}

function addRun(root: Command): void {
  const command = root
    .command('run')
    .description('ask models about labelled items; run it again to resume')
    .argument(
      '[dataset]',
      'regressions, claims, diffs, findings, injections, or a JSONL or CSV file',
      'claims',
    )
    .option('--out <dir>', 'the folder that keeps the run; only a dry run needs none')
    .option(
      '--arms <a,b>',
      'on commits: agent, review, proved; else single, panel, examined, hetero, hetero-examined, verify, spar',
      commaList,
    )
    .addOption(splitOption())
    .option('--limit <n>', 'at most this many items, related ones together; may rise on resume', wholeNumber)
    .option('--ids <a,b>', 'only the items whose id or commit starts with one of these', commaList)
    .option('--seed <n>', 'decides the sample and its order', seed, 1)
    .optionsGroup('On commits:')
    .addOption(reposOption())
    .option('--judge <model>', 'says which finding is the bug, which are twins and which are false');
  addSettingFlags(
    command,
    REVIEW_SETTINGS.map((setting) => ({ ...setting, group: 'On commits' })),
  );
  addSettings(command, ['model', 'models', 'examiner', ...CALL_SETTINGS, 'dryRun'], {
    models: 'for the refuters of review and the hetero arms; the rest use the first',
    dryRun: 'count items, calls and tokens; needs no key',
  })
    .addHelpText('after', "\nBatch files use the run's own cache unless --cache names another.")
    .action(async (dataset, flags) => (await import('./commands/run.js')).run(dataset, flags));
}

function addReport(root: Command): void {
  root
    .command('report')
    .description('tables and plots from a run, or from several side by side, with no model call')
    .argument('<dirs...>', "a run's folder, or several")
    .addOption(splitOption())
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
    .action(async (dirs, flags) => (await import('./commands/report.js')).report(dirs, flags));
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
    .description('recall and false alarms of an arm, a majority or a calibration')
    .option('--calibration <file>', 'decide by this calibration')
    .option('--json', 'print JSON')
    .action(async (source, flags) => (await import('./commands/score.js')).score(source, flags));
}

export function runProgram(args: string[]): Promise<void> {
  const root = new Command('refute-eval')
    .description("Measures refute on a repository's history or on labelled items, and calibrates a panel.")
    .version(manifest.version)
    .addHelpText('after', EXAMPLES);
  for (const add of [addMine, addLabel, addRun, addReport, addCalibrate, addScore]) add(root);
  return runCommandLine(root, args);
}
