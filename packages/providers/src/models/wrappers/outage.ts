import type { RefuteError } from '@refute/core';

/** This many failures with no reply between them are not chance. */
const FAILURES_IN_A_ROW = 24;
/** A run with this many replies has something to lose, and waits longer for a model to come back. */
const ESTABLISHED = 20;
const DOWN_MS = 5000;

/** Tells when a model is down, so that a thousand calls do not each find it out slowly. */
export class Outage {
  #replies = 0;
  #failures = 0;
  #down: { error: RefuteError; until: number } | undefined;

  /** Whether a model that had been answering now fails every call. */
  get interruptsRun(): boolean {
    return this.#replies >= ESTABLISHED && this.#failures >= FAILURES_IN_A_ROW;
  }

  answered(): void {
    this.#replies += 1;
    this.#failures = 0;
    this.#down = undefined;
  }

  failed({ code }: RefuteError): void {
    // A useless reply is still a sign of life.
    if (code !== 'reply') this.#failures += 1;
  }

  /** A call has used all its tries. */
  gaveUp(error: RefuteError): void {
    if (this.#failures >= FAILURES_IN_A_ROW) this.#down = { error, until: performance.now() + DOWN_MS };
  }

  throwIfDown(): void {
    if (this.#down && performance.now() < this.#down.until) throw this.#down.error;
  }
}
