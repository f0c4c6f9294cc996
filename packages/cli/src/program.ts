import { settingsOf } from '@refute/jobs/settings';
import { addSettingFlags, runCommandLine } from '@refute/providers/flags';
import { Command, type OptionValues } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import type { CommandDefinition } from './commands/definition.js';
import { panelCommand } from './commands/panel.js';
import { stopHookCommand } from './commands/stop-hook.js';
import { SUBCOMMANDS } from './commands/subcommands.js';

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

/** V8 would optimise undici's HTTP parser, which is WebAssembly, and Node waits a tenth of a second for that to exit. */
async function leaveWebAssemblyUnoptimised(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
}

function attach({ define, settings, load }: CommandDefinition, command: Command, mayRun = true): void {
  if (settings && mayRun) addSettingFlags(command, settingsOf('cli', settings));
  // Making every command's flags slows each start. One that is only listed needs any flag, for its "[options]".
  else if (settings) command.option('--unused');
  define(command).action(async () => {
    await leaveWebAssemblyUnoptimised();
    const run = await load();
    process.exitCode = await run(command.args, typedFlags(command));
  });
}

function buildProgram(subcommands: CommandDefinition[], args: string[] = []): Command {
  const root = new Command('refute').version(manifest.version).hook('preAction', rejectForeignFlags);
  for (const definition of subcommands)
    attach(definition, root.command(definition.name), args.includes(definition.name));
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

async function opensWithTypo([word = '']: string[]): Promise<boolean> {
  if (!/^\w[\w-]*$/.test(word) || SUBCOMMANDS.some(({ name }) => name === word)) return false;
  return (await import('./commands/mistyped-command.js')).meantCommand(word) !== undefined;
}

export async function runProgram(args: string[]): Promise<void> {
  const program = buildProgram(isClaimAfterDashes(args) ? [] : SUBCOMMANDS, args);
  // In `refute reveiw --staged`, the fault is the word and not the flag.
  program.allowUnknownOption(await opensWithTypo(args));
  return runCommandLine(program, args, {
    // To an agent, a hook's exit 2 means "work on".
    neverFail: args.includes('--no-fail') || args[0] === stopHookCommand.name,
    afterFailure: async () => (await import('./stale-report.js')).setAsideStaleReport(args),
  });
}
