import { type ErrorCode, RefuteError, toRefuteError } from '../errors.js';
import type { LLMClient, LLMReply, LLMRequest, Speaker } from '../llm/client.js';
import type { RunSummary } from '../run-summary.js';
import { addUsage, NO_USAGE, type Usage } from '../usage.js';
import type { Registered, RunEvent } from './events.js';
import { mapConcurrently } from './map-concurrently.js';

const DEFAULT_CONCURRENCY = 16;

/** What every protocol takes. */
export interface RunOptions {
  /** Calls in flight in the whole run. Default 16. */
  concurrency?: number;
  /** Stops all calls. The run still resolves, with what finished. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** Whether to stream replies, for `call-text` events. Default: when `onEvent` is given. */
  stream?: boolean;
}

/** After one of these, no later call can succeed. */
const HALTING: readonly ErrorCode[] = ['auth', 'credit', 'aborted'];
const UNFINISHED: readonly string[] = [...HALTING, 'budget', 'pending'] satisfies ErrorCode[];

/** Whether an error means that the work was left undone, as opposed to tried and failed. */
export const leavesUnfinished = (code: string | undefined): boolean => UNFINISHED.includes(code ?? '');

export function requireCount(name: string, value: number): void {
  if (!Number.isInteger(value) || value < 1) {
    throw new RefuteError('input', `The ${name} must be a whole number of at least 1, not ${value}.`);
  }
}

/** What the calls of one run share: the concurrency limit, the tally, the events and the stop. */
export class Run {
  readonly #client: LLMClient;
  readonly #options: RunOptions;
  readonly #concurrency: number;
  readonly #inFlight = new Set<AbortController>();
  readonly #waiting: Array<() => void> = [];
  #freeSlots: number;
  #usage: Usage = NO_USAGE;
  #halt: RefuteError | undefined;
  #unfinished: RefuteError | undefined;

  constructor(client: LLMClient, options: RunOptions) {
    this.#client = client;
    this.#options = options;
    this.#concurrency = options.concurrency ?? DEFAULT_CONCURRENCY;
    requireCount('concurrency', this.#concurrency);
    this.#freeSlots = this.#concurrency;
  }

  get summary(): RunSummary {
    const reason = this.#halt ?? this.#unfinished;
    return { usage: this.#usage, ...(reason && { stopped: { code: reason.code, message: reason.message } }) };
  }

  emit(event: RunEvent): void {
    this.#options.onEvent?.(event);
  }

  /** Does a protocol's work between the opening and the closing event. */
  async conduct<R extends Registered<'report'>>(
    command: R['command'],
    total: number,
    work: () => Promise<R>,
  ): Promise<R> {
    const { signal } = this.#options;
    const interrupt = (): void => this.#stop(new RefuteError('aborted', 'The run was interrupted.'));
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    try {
      this.emit({ type: 'run-start', command, total });
      const report = await work();
      this.emit({ type: 'run-end', report });
      return report;
    } finally {
      signal?.removeEventListener('abort', interrupt);
    }
  }

  /** Maps items in order, with few under way at once, so that early ones finish early and memory stays flat. */
  map<T, R>(
    items: readonly T[],
    work: (item: T, index: number) => Promise<R>,
    width: number = this.#concurrency,
  ): Promise<R[]> {
    return mapConcurrently(items, width, work);
  }

  /** The client to `ask` through as this speaker. It rejects with nothing but a `RefuteError`. */
  clientFor(speaker: Speaker): LLMClient {
    return {
      complete: async (request) => {
        if (this.#freeSlots > 0) this.#freeSlots--;
        else await new Promise<void>((resolve) => this.#waiting.push(resolve));
        try {
          return await this.#call(speaker, request);
        } finally {
          const next = this.#waiting.shift();
          if (next) next();
          else this.#freeSlots++;
        }
      },
    };
  }

  async #call(speaker: Speaker, request: LLMRequest): Promise<LLMReply> {
    if (this.#halt) throw this.#halt;
    const { onEvent, stream = onEvent !== undefined } = this.#options;
    const controller = new AbortController();
    const { signal } = controller;
    this.#inFlight.add(controller);
    try {
      // Raced, because a user's own client may ignore the signal.
      const reply = await new Promise<LLMReply>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        this.emit({ type: 'call-start', speaker });
        const relay = (event: RunEvent): void => {
          if (!signal.aborted) this.emit(event);
        };
        const sent = this.#client.complete({
          ...request,
          speaker,
          signal,
          onRetry: (retry) => relay({ type: 'call-retry', speaker, ...retry }),
          ...(stream && { onText: (text) => relay({ type: 'call-text', speaker, text }) }),
        });
        Promise.resolve(sent).then(resolve, reject);
      });
      this.#usage = addUsage(this.#usage, reply.usage);
      return reply;
    } catch (thrown) {
      const error = toRefuteError(thrown);
      if (error.usage) this.#usage = addUsage(this.#usage, error.usage);
      if (HALTING.includes(error.code)) this.#stop(error);
      else if (leavesUnfinished(error.code)) this.#unfinished ??= error;
      throw error;
    } finally {
      this.#inFlight.delete(controller);
      this.emit({ type: 'call-end', speaker, usage: this.#usage });
    }
  }

  #stop(reason: RefuteError): void {
    this.#halt ??= reason;
    for (const controller of this.#inFlight) controller.abort(this.#halt);
  }
}
