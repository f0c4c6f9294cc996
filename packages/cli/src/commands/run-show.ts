import { parseReport } from '@refute/core';
import type { Settings } from '@refute/jobs';
import { readText } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import { loadTui, wantsLiveView } from '../display/live-terminal.js';
import { planReport, writeReport } from '../output.js';

/** Showing a report judges nothing, so it exits 0 whatever the report says. */
export async function runShowCommand([file = '']: string[], flags: Settings): Promise<ExitCode> {
  const output = planReport(flags, 'text');
  const report = parseReport(await readText(file));
  if (output.file !== undefined || !wantsLiveView(flags, output)) {
    return writeReport(report, output) ? EXIT.pass : EXIT['no-verdict'];
  }
  const { browseReport, LiveView } = await loadTui();
  const hasKeyboard = process.stdin.isTTY && file !== '-';
  if (hasKeyboard) await browseReport(report);
  else new LiveView().printReport(report);
  return EXIT.pass;
}
