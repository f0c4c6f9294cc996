import { parseReport } from '@refute/core';
import { readText } from '@refute/providers';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { OutputFlags } from '../flags.js';
import { planOutput, writeReport } from '../output.js';

/** Showing a report judges nothing, so it exits 0 whatever the report says. */
export async function runShowCommand([file = '']: string[], flags: OutputFlags): Promise<ExitCode> {
  const output = planOutput(flags, 'text');
  writeReport(parseReport(await readText(file)), output);
  return EXIT.pass;
}
