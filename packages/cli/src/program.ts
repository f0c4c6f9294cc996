import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { adversarializeCommand } from './commands/adversarialize.js';
import type { CommandDefinition } from './commands/definition.js';
import { doctorCommand } from './commands/doctor.js';
import { panelCommand } from './commands/panel.js';
import { showCommand } from './commands/show.js';
import { sparCommand } from './commands/spar.js';
import { verifyCommand } from './commands/verify.js';
import { EXIT, type ExitCode } from './exit-codes.js';

const SUBCOMMANDS: CommandDefinition[] = [
  verifyCommand,
  sparCommand,
  adversarializeCommand,
  showCommand,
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

/** An unset variable must not turn `--check "$TESTS"` into a pass, or `--batch-out "$FILE"` into paid calls. */
function rejectEmptyValues(_root: Command, command: Command): void {
  const flags = command.optsWithGlobals();
  const empty = command.options.find((option) =>
    [flags[option.attributeName()]].flat().some((value) => typeof value === 'string' && !value.trim()),
  );
  if (empty) command.error(`error: ${empty.long} is empty. Give a value, or drop the flag.`);
}

/** The commands and their flags. `onExit` receives the exit code of the one that ran. */
export function buildProgram(onExit: (code: ExitCode) => void): Command {
  const root = new Command('refute')
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError('Add --help for the flags and examples.')
    .hook('preAction', rejectForeignFlags)
    .hook('preAction', rejectEmptyValues);
  const attach = ({ define, load }: CommandDefinition, command: Command): void => {
    define(command).action(async () => {
      const run = await load();
      onExit(await run(command.args, command.optsWithGlobals()));
    });
  };
  for (const definition of SUBCOMMANDS) attach(definition, root.command(definition.name));
  attach(panelCommand, root);
  return root;
}

export async function runProgram(args: string[]): Promise<ExitCode> {
  let code: ExitCode = EXIT.pass;
  try {
    await buildProgram((result) => {
      code = result;
    }).parseAsync(args, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.pass : EXIT['no-verdict'];
    const { reportFailure } = await import('@refute/providers');
    return reportFailure(error);
  }
}
