import { type Report, type ReportFormat, type RunOptions, viewBlocks, viewReport } from '@refute/core';
import { type Models, printNotice, withModels } from '@refute/providers';
import type { LiveView } from '@refute/tui';
import type { Display } from './display/display.js';
import { liveDisplay } from './display/live-display.js';
import { loadTui, wantsLiveView } from './display/live-terminal.js';
import { plainDisplay } from './display/plain-display.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import type { ModelFlags, OutputFlags } from './flags.js';
import { type Output, planOutput, writeReport } from './output.js';

/** What every command that asks models does around its protocol: connect, show progress, stop, and report. */
export class Session {
  readonly #flags: ModelFlags & OutputFlags;
  readonly #output: Output;
  #signal: AbortSignal | undefined;
  #view: LiveView | undefined;

  constructor(flags: ModelFlags & OutputFlags, defaultFormat: ReportFormat = 'text') {
    this.#flags = flags;
    this.#output = planOutput(flags, defaultFormat);
  }

  async #liveView(): Promise<LiveView | undefined> {
    if (wantsLiveView(this.#flags, this.#output)) this.#view ??= new (await loadTui()).LiveView();
    return this.#view;
  }

  async run<R>(models: string[], protocol: (models: Models, options: RunOptions) => Promise<R>): Promise<R> {
    let display: Display | undefined;
    const work = async (connected: Models, signal: AbortSignal): Promise<R> => {
      this.#signal = signal;
      const live = await this.#liveView();
      display = live ? liveDisplay(live) : plainDisplay();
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
    const live = await this.#liveView();
    const isSaved = this.#output.file !== undefined;
    if (isSaved || !live) writeReport(report, this.#output, sarifSource);
    live?.printReport(report, { brief: isSaved });
    const view = viewReport(report);
    if (isSaved) {
      const [headline] = viewBlocks(view);
      const verdict = live ? '' : `${headline?.kind === 'heading' ? headline.text : 'Done'}. `;
      printNotice(`${verdict}The report is in ${this.#output.file}.`);
    }
    if (view.status === 'no-verdict' || report.stopped)
      for (const problem of view.problems) printNotice(problem);
    return this.#signal?.aborted ? EXIT.interrupted : EXIT[view.status];
  }
}
