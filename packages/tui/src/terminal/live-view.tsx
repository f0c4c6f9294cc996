import type { Report, RunEvent } from '@refute/core';
import { renderToString } from 'ink';
import { contentWidth, printed } from '../layout/parts.js';
import { windowSize } from '../layout/use-window-size.js';
import { closingLines } from '../report/closing-report.js';
import { RunProgress } from '../run/run-progress.js';
import { FRAME_MS, RunView } from '../run/run-view.js';
import { milestoneLines } from '../run/scenes.js';
import { muteEcho } from './mute-echo.js';
import { Screen } from './screen.js';

/** The pause after a frame, in multiples of what the frame cost. A busy run would pay for each in its own time. */
const PAUSE = { idle: 6, busy: 100 };
const MAX_PAUSE_MS = 1000;

/** A run on a terminal. It reads no key, so standard input may be anything. */
export class LiveView {
  readonly #output: NodeJS.WriteStream;
  readonly #screen: Screen;
  readonly #progress = new RunProgress();
  #timer: NodeJS.Timeout | undefined;
  #restoreEcho: (() => void) | undefined;
  #printedMilestones = 0;
  #load = performance.eventLoopUtilization();

  constructor(output: NodeJS.WriteStream = process.stdout) {
    this.#output = output;
    this.#screen = new Screen(output);
  }

  /** Give this to a protocol as its `onEvent`. Drawing starts with the run and ends with it. */
  readonly onEvent = (event: RunEvent): void => {
    this.#progress.onEvent(event);
    if (event.type === 'run-end') this.close();
    if (event.type !== 'run-start') return;
    this.#output.on('resize', this.#redraw);
    process.on('exit', this.close).on('SIGTSTP', this.#suspend);
    this.#restoreEcho = muteEcho(this.#output);
    // The first frame is by far the dearest, and would be taken for the cost of all.
    this.#draw();
    this.#timer = setTimeout(this.#tick, FRAME_MS).unref();
  };

  /** Lets something else write lines to the terminal. They stay above the view. */
  interject(write: () => void): void {
    this.#screen.clear();
    write();
  }

  /** Leaves only what scrolled away, and the terminal as it was. */
  readonly close = (): void => {
    clearTimeout(this.#timer);
    this.#output.off('resize', this.#redraw);
    process.off('exit', this.close).off('SIGTSTP', this.#suspend);
    this.#release();
    const rest = this.#takeMilestones();
    if (rest) this.#output.write(rest);
  };

  /** Prints the verdict, and before it the entries unless `brief`. */
  printReport(report: Report, { brief, hint }: { brief?: boolean; hint?: string } = {}): void {
    const elapsedMs = this.#progress.report && this.#progress.elapsedMs(Date.now());
    this.#output.write(printed(closingLines(report, this.#width, { elapsedMs, brief, hint })));
  }

  get #width(): number {
    return contentWidth(windowSize(this.#output).columns);
  }

  #release(): void {
    this.#screen.clear();
    this.#restoreEcho?.();
    this.#restoreEcho = undefined;
  }

  #takeMilestones(): string {
    const fresh = this.#progress.milestones.slice(this.#printedMilestones);
    this.#printedMilestones += fresh.length;
    // A run that is stopped ends all its targets at once, which would bury those that finished.
    const shown = this.#progress.report?.stopped ? fresh.filter(({ kind }) => kind === 'pipeline') : fresh;
    return printed(shown.flatMap((milestone) => milestoneLines(this.#progress, milestone, this.#width)));
  }

  #draw(): void {
    const { columns, rows } = windowSize(this.#output);
    const view = <RunView progress={this.#progress} columns={columns} rows={rows - 1} now={Date.now()} />;
    this.#screen.draw(`\n${renderToString(view, { columns })}`, this.#takeMilestones());
  }

  readonly #redraw = (): void => {
    this.#screen.clear();
    this.#draw();
  };

  /** Ctrl-Z: the shell gets its cursor back. The signal is sent again with no listener, so that it takes effect. */
  readonly #suspend = (): void => {
    this.#release();
    process.off('SIGTSTP', this.#suspend).kill(process.pid, 'SIGTSTP');
    setImmediate(this.#resume);
  };

  readonly #resume = (): void => {
    if (this.#progress.report) return;
    process.on('SIGTSTP', this.#suspend);
    this.#restoreEcho = muteEcho(this.#output);
  };

  readonly #tick = (): void => {
    const busyness = performance.eventLoopUtilization(this.#load).utilization || 0;
    const started = performance.now();
    this.#draw();
    const pause = (performance.now() - started) * (PAUSE.idle + busyness * (PAUSE.busy - PAUSE.idle));
    this.#load = performance.eventLoopUtilization();
    this.#timer = setTimeout(this.#tick, Math.min(MAX_PAUSE_MS, Math.max(FRAME_MS, pause))).unref();
  };
}
