import { parseReport } from '@refute/core';
import { readText } from '@refute/providers';
import { loadTui, wantsLiveView } from '../display/live-terminal.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { OutputFlags } from '../flags.js';
import { planOutput, writeReport } from '../output.js';

/** Showing a report judges nothing, so it exits 0 whatever the report says. */
export async function runShowCommand([file = '']: string[], flags: OutputFlags): Promise<ExitCode> {
  const output = planOutput(flags, 'text');
  const report = parseReport(await readText(file));
  if (output.file !== undefined || !wantsLiveView(flags, output)) {
    writeReport(report, output);
    return EXIT.pass;
  }
  const { browseReport, LiveView } = await loadTui();
  const hasKeyboard = process.stdin.isTTY && file !== '-';
  if (hasKeyboard) await browseReport(report);
  else new LiveView().printReport(report);
  return EXIT.pass;
}
