// This file loads for --help, so it imports the rest only to report a failure.
import { type Command, CommanderError } from 'commander';

/** The same for every command. 1 is a verdict, so no failure may end with it. */
export const EXIT = { pass: 0, fail: 1, 'no-verdict': 2, interrupted: 130 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface CommandLineOptions {
  /** Exit 0 whatever happens, short of an interruption. */
  neverFail?: boolean;
  /** Runs once a usage error or a thrown failure has been reported. */
  afterFailure?: () => Promise<void>;
}

/** An unset variable must not turn `--check "$TESTS"` into a pass, or `--batch-out "$FILE"` into paid calls. */
function rejectEmptyValues(_root: Command, command: Command): void {
  const flags = command.optsWithGlobals();
  const isBlank = (value: unknown): boolean => typeof value === 'string' && !value.trim();
  const empty = command.options.find((option) => [flags[option.attributeName()]].flat().some(isBlank));
  if (empty) command.error(`error: ${empty.long} is empty. Give a value, or drop the flag.`);
}

/** Node would end each of these with a stack and exit 1. */
function catchStrayErrors(neverFail: boolean): void {
  const code = neverFail ? EXIT.pass : EXIT['no-verdict'];
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // `refute … | head` closes the pipe early, which is no fault.
    if (error.code === 'EPIPE') return;
    process.stderr.write(
      `refute: Cannot write to standard output (${error.message}). Save the report with -o FILE.\n`,
    );
    process.once('exit', () => {
      if (process.exitCode !== EXIT.interrupted) process.exitCode = code;
    });
  });
  process.on('uncaughtException', (error) => {
    void tell(error).finally(() => process.exit(code));
  });
}

async function tell(error: unknown): Promise<ExitCode> {
  try {
    return (await import('./report-failure.js')).reportFailure(error);
  } catch {
    // With no file descriptor left, no module loads.
    process.stderr.write(`refute: Unexpected failure: ${JSON.stringify(String(error))}\n`);
    return EXIT['no-verdict'];
  }
}

/** Commander repeats what the user typed, so its messages are held back and made inert. */
async function tellUsage(error: CommanderError, message: string): Promise<ExitCode> {
  if (message) process.stderr.write((await import('./notice.js')).inertText(message));
  return error.exitCode === 0 ? EXIT.pass : EXIT['no-verdict'];
}

/**
 * Runs a command line, and sets the process's exit code. An action that has a verdict sets `process.exitCode`;
 * one that throws exits 2, with a message and no stack.
 */
export async function runCommandLine(
  root: Command,
  args: string[],
  { neverFail = false, afterFailure }: CommandLineOptions = {},
): Promise<void> {
  catchStrayErrors(neverFail);
  let usage = '';
  const writeErr = (text: string): void => {
    usage += text;
  };
  for (const command of [root, ...root.commands]) {
    command
      .exitOverride()
      .configureOutput({ writeErr })
      .showHelpAfterError('Add --help for the flags and examples.');
  }
  try {
    await root.hook('preAction', rejectEmptyValues).parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = await (error instanceof CommanderError ? tellUsage(error, usage) : tell(error));
    if (process.exitCode !== EXIT.pass) await afterFailure?.();
  }
  if (neverFail && process.exitCode !== EXIT.interrupted) process.exitCode = EXIT.pass;
}
