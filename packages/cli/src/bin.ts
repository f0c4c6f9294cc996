#!/usr/bin/env node
import { EXIT, type ExitCode } from './exit-codes.js';
import { runProgram } from './program.js';

const args = process.argv.slice(2);

function exitWith(code: ExitCode): void {
  process.exitCode = args.includes('--no-fail') && code !== EXIT.interrupted ? EXIT.pass : code;
}

// Unhandled, either error would exit 1, which reads as a verdict.
process.stderr.on('error', () => {});
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // `refute … | head` closes the pipe early, which is no fault.
  if (code === 'EPIPE') return;
  process.stderr.write(
    `refute: Cannot write to standard output (${message}). Save the report with -o FILE.\n`,
  );
  process.once('exit', () => exitWith(EXIT['no-verdict']));
});

exitWith(await runProgram(args));
