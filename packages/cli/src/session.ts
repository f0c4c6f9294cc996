import {
  RefuteError,
  type Report,
  type ReportFormat,
  type RunOptions,
  viewBlocks,
  viewReport,
} from '@refute/core';
import { connectModels, type Models, printNotice, setupProgressBars } from '@refute/providers';
import type { Display } from './display/display.js';
import { plainDisplay } from './display/plain-display.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import type { ModelFlags, OutputFlags } from './flags.js';
import { type Output, planOutput, writeReport } from './output.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The models that the flags name; none leaves the choice to the environment. */
export function namedModels({
  model,
  models = model === undefined ? [] : [model],
  local,
}: ModelFlags): string[] {
  if (!local) return models;
  if (models.every((name) => /^local(:|$)/.test(name))) return models.length > 0 ? models : ['local'];
  throw new RefuteError(
    'input',
    '--local names a model too. Use -m local:NAME, or mix with --models local,OTHER.',
  );
}

/** What every command that asks models does around its protocol: connect, show progress, stop, and report. */
export class Session {
  readonly #flags: ModelFlags & OutputFlags;
  readonly #output: Output;
  readonly #interruption = new AbortController();

  constructor(flags: ModelFlags & OutputFlags, defaultFormat: ReportFormat = 'text') {
    this.#flags = flags;
    this.#output = planOutput(flags, defaultFormat);
  }

  async run<R>(models: string[], protocol: (models: Models, options: RunOptions) => Promise<R>): Promise<R> {
    const { timeout, cache, budget, batchIn, batchOut, concurrency } = this.#flags;
    const { signal } = this.#interruption;
    const interrupt = (): void => this.#interruption.abort(new RefuteError('aborted', 'Interrupted.'));
    for (const name of STOP_SIGNALS) process.once(name, interrupt);

    let display: Display | undefined;
    let connected: Models | undefined;
    try {
      connected = await connectModels({
        models: [...new Set(models)],
        env: process.env,
        timeoutMs: timeout && timeout * 1000,
        cacheDir: cache,
        budgetTokens: budget,
        batchIn,
        batchOut,
        signal,
        onNotice: (message) => (display?.notice ?? printNotice)(message),
        onProgress: setupProgressBars(),
      });
      display = plainDisplay();
      return await protocol(connected, {
        concurrency,
        signal,
        onEvent: display.onEvent,
        stream: display.streams,
      });
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      await display?.close();
      display = undefined;
      await connected?.close();
      for (const name of STOP_SIGNALS) process.off(name, interrupt);
    }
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
    return this.#interruption.signal.aborted ? EXIT.interrupted : EXIT[view.status];
  }
}
