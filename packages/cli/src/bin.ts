#!/usr/bin/env node
import { EXIT } from './exit-codes.js';
import { runProgram } from './program.js';

// `refute … | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const args = process.argv.slice(2);
const code = await runProgram(args);
process.exitCode = args.includes('--no-fail') && code !== EXIT.interrupted ? EXIT.pass : code;
