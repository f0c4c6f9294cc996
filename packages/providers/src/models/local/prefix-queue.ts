interface Waiting {
  prompt: string;
  start(): void;
}

/**
 * Gives calls the one model in turn. The model keeps its last prompt evaluated, so the next turn goes to the
 * call that shares most of it: a target's lenses, and a conversation's turns, then run back to back.
 */
export class PrefixQueue {
  readonly #waiting = new Set<Waiting>();
  #lastPrompt = '';
  #busy = false;

  /** A call that is aborted while it waits rejects at once, with the signal's reason. */
  async run<T>(prompt: string, signal: AbortSignal | undefined, task: () => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(waiting);
        reject(signal?.reason);
      };
      const start = (): void => {
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      const waiting = { prompt, start };
      signal?.addEventListener('abort', leave, { once: true });
      this.#waiting.add(waiting);
      if (!this.#busy) this.#startNext();
    });
    try {
      return await task();
    } finally {
      // Not at once: the caller may be about to ask its next turn.
      setImmediate(() => this.#startNext());
    }
  }

  #startNext(): void {
    let next: Waiting | undefined;
    let longest = -1;
    for (const waiting of this.#waiting) {
      const shared = sharedLength(waiting.prompt, this.#lastPrompt);
      if (shared > longest) [next, longest] = [waiting, shared];
    }
    this.#busy = next !== undefined;
    if (!next) return;
    this.#waiting.delete(next);
    this.#lastPrompt = next.prompt;
    next.start();
  }
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
