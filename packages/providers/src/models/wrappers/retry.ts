import {
  addUsage,
  type LLMClient,
  type LLMReply,
  type NameSetting,
  NO_USAGE,
  nameAsFlag,
  type RefuteError,
  type ReplyUsage,
  toRefuteError,
} from '@refute/core';
import { amendError } from '../common/amend-error.js';
import { OverloadError } from '../common/overload-error.js';
import { sleep } from '../common/waiting.js';
import { Outage } from './outage.js';

const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 18_000;
/** A provider that asks for more is not waited for: the run would seem to hang. */
const LONGEST_WAIT_MS = 120_000;
/** About two seconds of back-off in all. */
const TRIES = 6;
/** About ten seconds. */
const PATIENT_TRIES = 8;
/** About a minute. */
const OVERLOAD_TRIES = 12;
/** For failures that take long or cost tokens. */
const COSTLY_TRIES = 2;

/** Shared by the models of one provider, so that a rate limit slows all its calls together. */
export interface RateLimitPause {
  pausedUntil: number;
}

/** Makes a call to one model again while its failure may pass. */
export function withRetry(
  client: LLMClient,
  pause: RateLimitPause,
  name: NameSetting = nameAsFlag,
): LLMClient {
  const outage = new Outage();
  return {
    async complete(request) {
      const failures: RefuteError[] = [];
      for (;;) {
        while (pause.pausedUntil > performance.now()) {
          await sleep(pause.pausedUntil - performance.now(), request.signal);
        }
        outage.throwIfDown();
        try {
          const reply = await client.complete(request);
          outage.answered();
          return withWasted(reply, failures);
        } catch (thrown) {
          const error = toRefuteError(thrown);
          failures.push(error);
          if (!error.retryable || request.signal?.aborted) throw billedForAll(error, failures);
          outage.failed(error);
          const waitMs = Math.ceil(Math.max(error.retryAfterMs ?? 0, backoff(failures.length)));
          if (waitMs > LONGEST_WAIT_MS) throw tooLongToWait(error, waitMs);
          if (error.code === 'rate-limit') {
            const pauseMs = error.retryAfterMs ?? waitMs;
            pause.pausedUntil = Math.max(pause.pausedUntil, performance.now() + pauseMs);
          }
          if (!hasTriesLeft(error, failures, outage)) {
            outage.gaveUp(error);
            throw billedForAll(error, failures);
          }
          request.onRetry?.({ reason: error.messageFor(name), waitMs });
          // A timer may fire a millisecond early, which is before the provider said.
          await sleep(waitMs + 1, request.signal);
        }
      }
    },
  };
}

function hasTriesLeft(error: RefuteError, failures: readonly RefuteError[], outage: Outage): boolean {
  if (error instanceof OverloadError) return failures.length < OVERLOAD_TRIES;
  const { code } = error;
  if (code === 'timeout' || code === 'reply') {
    return failures.filter((failure) => failure.code === code).length < COSTLY_TRIES;
  }
  const tries = code === 'rate-limit' || outage.interruptsRun ? PATIENT_TRIES : TRIES;
  return failures.filter((failure) => !(failure instanceof OverloadError)).length < tries;
}

function backoff(failures: number): number {
  const longest = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS);
  return longest * (0.5 + Math.random() / 2);
}

function tooLongToWait(error: RefuteError, waitMs: number): RefuteError {
  const wait = `It asks for a wait of ${Math.round(waitMs / 1000)} s.`;
  return amendError(error, { retryable: false, word: (name) => `${error.messageFor(name)} ${wait}` });
}

/** A reply's usage includes the attempts before it that were paid for. */
function withWasted(reply: LLMReply, failures: readonly RefuteError[]): LLMReply {
  const wasted: ReplyUsage[] = failures.flatMap((failure) => failure.usage ?? []);
  return wasted.length === 0
    ? reply
    : { ...reply, usage: [...wasted, reply.usage].reduce(addUsage, NO_USAGE) };
}

function billedForAll(error: RefuteError, failures: readonly RefuteError[]): RefuteError {
  const wasted = failures.flatMap((failure) => failure.usage ?? []);
  return wasted.length === 0
    ? error
    : amendError(error, { retryable: false, usage: wasted.reduce(addUsage, NO_USAGE) });
}
