import { settingsOf } from '@refute/jobs/settings';
import { addSettingFlags, runCommandLine } from '@refute/providers/flags';
import { Command, type OptionValues } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { adversarializeCommand } from './commands/adversarialize.js';
import type { CommandDefinition } from './commands/definition.js';
import { dismissCommand } from './commands/dismiss.js';
import { doctorCommand } from './commands/doctor.js';
import { initCommand } from './commands/init.js';
import { panelCommand } from './commands/panel.js';
import { reviewCommand } from './commands/review.js';
import { showCommand } from './commands/show.js';
import { sparCommand } from './commands/spar.js';
import { stopHookCommand } from './commands/stop-hook.js';
import { verifyCommand } from './commands/verify.js';

const SUBCOMMANDS: CommandDefinition[] = [
  reviewCommand,
  verifyCommand,
  sparCommand,
  adversarializeCommand,
  showCommand,
  dismissCommand,
  initCommand,
  stopHookCommand,
  doctorCommand,
];

/** The root parses its own flags wherever they stand, so a subcommand has to turn down those it does not take. */
function rejectForeignFlags(root: Command, command: Command): void {
  const own = new Set(command.options.map((option) => option.attributeName()));
  const foreign = root.options.find(
    (option) =>
      root.getOptionValueSource(option.attributeName()) === 'cli' && !own.has(option.attributeName()),
  );
  if (foreign) command.error(`error: ${command.name()} does not take ${foreign.long}`);
}

/** Without commander's defaults, which would win over a config file. */
function typedFlags(command: Command): OptionValues {
  const typed = (each: Command | null): Array<[string, unknown]> =>
    Object.entries(each?.opts() ?? {}).filter(([name]) => each?.getOptionValueSource(name) === 'cli');
  return Object.fromEntries([...typed(command), ...typed(command.parent)]);
}

function attach({ define, settings, load }: CommandDefinition, command: Command): void {
  if (settings) addSettingFlags(command, settingsOf('cli', settings));
  define(command).action(async () => {
    const run = await load();
    process.exitCode = await run(command.args, typedFlags(command));
  });
}

function buildProgram(subcommands: CommandDefinition[]): Command {
  const root = new Command('refute').version(manifest.version).hook('preAction', rejectForeignFlags);
  for (const definition of subcommands) attach(definition, root.command(definition.name));
  attach(panelCommand, root);
  return root;
}

/** In `refute -- review` the word is a claim. Commander would take it for the command. */
function isClaimAfterDashes(args: string[]): boolean {
  if (!args.includes('--')) return false;
  const probe = buildProgram([])
    .exitOverride()
    .configureOutput({ writeOut: () => {}, writeErr: () => {} });
  try {
    const { operands, unknown } = probe.parseOptions(args.slice(0, args.indexOf('--')));
    return operands.length + unknown.length === 0;
  } catch {
    // The real parse reports it.
    return false;
  }
}

export function runProgram(args: string[]): Promise<void> {
  return runCommandLine(buildProgram(isClaimAfterDashes(args) ? [] : SUBCOMMANDS), args, {
    // To an agent, a hook's exit 2 means "work on".
    neverFail: args.includes('--no-fail') || args[0] === stopHookCommand.name,
    afterFailure: async () => (await import('./stale-report.js')).setAsideStaleReport(args),
  });
}
