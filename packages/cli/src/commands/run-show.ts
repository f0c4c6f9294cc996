import { count, parseReport } from '@refute/core';
import { dismissFinding, lastReview, type Settings, topFolder } from '@refute/jobs';
import { printNotice, readText } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import { COMMIT_DISMISSALS } from '../dismissal-notices.js';
import { loadTui, wantsLiveView } from '../display/live-terminal.js';
import { configured, here } from '../here.js';
import { planReport, writeReport } from '../output.js';

/** Showing a report judges nothing, so it exits 0 whatever the report says. */
export async function runShowCommand([file]: string[], flags: Settings): Promise<ExitCode> {
  const settings = await configured('show', flags);
  const report = file === undefined ? await lastReview(here()) : parseReport(await readText(file));
  // As from verify itself: programs look for its labels, which are in Markdown.
  const isForProgram = report.command === 'verify' && !process.stdout.isTTY;
  const output = planReport(settings, isForProgram ? 'markdown' : 'text');
  if (output.file !== undefined || !wantsLiveView(settings, output)) {
    return writeReport(report, output) ? EXIT.pass : EXIT['no-verdict'];
  }
  const { browseReport, LiveView } = await loadTui();
  if (process.stdin.isTTY && file !== '-') {
    let dismissed = 0;
    await browseReport(report, {
      root: topFolder('.'),
      async onDismiss(finding, reason) {
        await dismissFinding(finding, reason, here());
        dismissed++;
      },
    });
    if (dismissed > 0) printNotice(`Dismissed ${count(dismissed, 'finding')}. ${COMMIT_DISMISSALS}`);
  } else new LiveView().printReport(report);
  return EXIT.pass;
}
