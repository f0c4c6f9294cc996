import { type Report, type ReportFormat, type RunOptions, viewBlocks, viewReport } from '@refute/core';
import { type Models, printNotice, withModels } from '@refute/providers';
import type { Display } from './display/display.js';
import { plainDisplay } from './display/plain-display.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import type { ModelFlags, OutputFlags } from './flags.js';
import { type Output, planOutput, writeReport } from './output.js';

/** What every command that asks models does around its protocol: connect, show progress, stop, and report. */
export class Session {
  readonly #flags: ModelFlags & OutputFlags;
  readonly #output: Output;
  #signal: AbortSignal | undefined;

  constructor(flags: ModelFlags & OutputFlags, defaultFormat: ReportFormat = 'text') {
    this.#flags = flags;
    this.#output = planOutput(flags, defaultFormat);
  }

  async run<R>(models: string[], protocol: (models: Models, options: RunOptions) => Promise<R>): Promise<R> {
    let display: Display | undefined;
    const work = async (connected: Models, signal: AbortSignal): Promise<R> => {
      this.#signal = signal;
      display = plainDisplay();
      try {
        return await protocol(connected, {
          concurrency: this.#flags.concurrency,
          signal,
          onEvent: display.onEvent,
          stream: display.streams,
        });
      } finally {
        await display.close();
        display = undefined;
      }
    };
    return withModels(models, this.#flags, work, (message) => (display?.notice ?? printNotice)(message));
  }

  /** Writes the report, and gives the exit code. */
  async finish(report: Report, sarifSource?: unknown): Promise<ExitCode> {
    writeReport(report, this.#output, sarifSource);
    const view = viewReport(report);
    if (this.#output.file !== undefined) {
      const [headline] = viewBlocks(view);
      printNotice(
        `${headline?.kind === 'heading' ? headline.text : 'Done'}. The report is in ${this.#output.file}.`,
      );
    }
    if (view.status === 'no-verdict' || report.stopped)
      for (const problem of view.problems) printNotice(problem);
    return this.#signal?.aborted ? EXIT.interrupted : EXIT[view.status];
  }
}
