import { RefuteError, type Report, type ReportFormat, type ReportView, viewReport } from '@refute/core';
import type { Job, Settings } from '@refute/jobs';
import { printNotice, setupProgressBars, withInterrupt } from '@refute/providers';
import { EXIT, type ExitCode } from '@refute/providers/flags';
import type { LiveView } from '@refute/tui';
import { liveDisplay } from './display/live-display.js';
import { loadTui, wantsLiveView } from './display/live-terminal.js';
import { plainDisplay } from './display/plain-display.js';
import { here } from './here.js';
import { planReport, type ReportOutput, writeReport } from './output.js';
import { countSameFile } from './same-file.js';

const REVIEW_HINT = 'To browse, edit or dismiss these: refute show';

export interface SessionOptions {
  defaultFormat?: ReportFormat;
  /** The files that the command reads, which only a whole report may replace. */
  inputs?: Array<string | undefined>;
}

/** What every command that runs a job does around it: show progress, stop on Ctrl-C, and report. */
export class Session {
  readonly #settings: Settings;
  readonly #output: ReportOutput;
  readonly #replacesInput: boolean;
  #signal: AbortSignal | undefined;
  #live: LiveView | undefined;

  constructor(settings: Settings, { defaultFormat = 'text', inputs = [] }: SessionOptions = {}) {
    this.#settings = settings;
    this.#output = planReport(settings, defaultFormat);
    const { file } = this.#output;
    this.#replacesInput =
      file !== undefined &&
      countSameFile(
        file,
        inputs.flatMap((input) => input ?? []),
      ) > 0;
  }

  async run<Input, Result>(job: Job<Input, Result>, input: Input): Promise<Result> {
    if (wantsLiveView(this.#settings, this.#output)) this.#live = new (await loadTui()).LiveView();
    try {
      return await this.#attempt(job, input, this.#settings);
    } catch (error) {
      if (!this.#live || !process.stdin.isTTY || !process.stderr.isTTY) throw error;
      const { lacksModel, offerModel } = await import('./offer-model.js');
      if (!lacksModel(error, this.#settings)) throw error;
      const model = await offerModel(error);
      if (!model) throw new RefuteError('auth', 'No model was picked, so nothing was checked.');
      return this.#attempt(job, input, { ...this.#settings, model });
    }
  }

  #attempt<Input, Result>(job: Job<Input, Result>, input: Input, settings: Settings): Promise<Result> {
    const display = this.#live ? liveDisplay(this.#live) : plainDisplay();
    return withInterrupt(async (signal) => {
      this.#signal = signal;
      try {
        return await job(input, settings, {
          ...here(),
          signal,
          onEvent: display.onEvent,
          onNotice: display.notice,
          onProgress: setupProgressBars(),
          stream: display.streams,
        });
      } finally {
        await display.close();
      }
    });
  }

  /** Writes the report, and gives the exit code. */
  finish(report: Report, sarifSource?: unknown): ExitCode {
    const view = viewReport(report, 'plain');
    const output = this.#outputFor(report, view);
    const isSaved = output.file !== undefined;
    const isWritten = (!isSaved && this.#live) || writeReport(report, output, sarifSource);
    const hint =
      report.command === 'review' && view.status === 'fail' && !report.stopped ? REVIEW_HINT : undefined;
    this.#live?.printReport(report, { brief: isSaved, hint });
    if (isSaved && isWritten) {
      const verdict = this.#live ? '' : `${view.headline.text}. `;
      const gaps = view.problems.length > 0 ? 'It is incomplete. ' : '';
      printNotice(`${verdict}${gaps}The report is in ${output.file}.`);
    }
    for (const problem of view.problems) printNotice(problem);
    if (this.#signal?.aborted) return EXIT.interrupted;
    return isWritten ? EXIT[view.status] : EXIT['no-verdict'];
  }

  #outputFor(report: Report, { status, problems }: ReportView): ReportOutput {
    const isWhole =
      status !== 'no-verdict' && problems.length === 0 && !report.stopped && !this.#settings.dryRun;
    if (isWhole || !this.#replacesInput) return this.#output;
    printNotice(`${this.#output.file} is the input, and not all of it was checked, so it stays as it is.`);
    return { format: this.#output.format };
  }
}
