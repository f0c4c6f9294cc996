import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { PrefixQueue } from './prefix-queue.js';

function recorder() {
  const queue = new PrefixQueue();
  const log = [];
  const ask = (prompt, signal) =>
    queue.run(prompt, signal, async () => {
      log.push(prompt);
      await sleep(2);
      expect(log.at(-1)).toBe(prompt);
      if (prompt === 'fails') throw new Error('failed');
    });
  return { ask, log };
}

it('runs one call at a time, those with a shared prefix together', async () => {
  const { ask, log } = recorder();
  await Promise.all(['a1', 'b1', 'a2', 'b2', 'a3'].map((prompt) => ask(prompt)));
  expect(log).toEqual(['a1', 'a2', 'a3', 'b1', 'b2']);
});

it("lets a conversation's next turn go before an unrelated call", async () => {
  const { ask, log } = recorder();
  await Promise.all([ask('a').then(() => ask('a, and then')), ask('b')]);
  expect(log).toEqual(['a', 'a, and then', 'b']);
});

it('goes on after a failure, and never starts a call that was aborted while it waited', async () => {
  const { ask, log } = recorder();
  const stop = new AbortController();
  const calls = Promise.allSettled([ask('fails'), ask('aborted', stop.signal), ask('last')]);
  stop.abort();
  expect((await calls).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
  expect(log).toEqual(['fails', 'last']);
});
