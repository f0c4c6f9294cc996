import { expect } from 'vitest';
import { range } from '../arithmetic.js';
import { proveDiffs } from './prove-diffs.js';

proveDiffs('logic', {
  'page-count': ({ paginate }) => {
    expect([0, 1, 20, 21, 40].map((size) => paginate(range(1, size), 1).pageCount)).toEqual([1, 1, 1, 2, 2]);
  },
  'retry-default': ({ resolveOptions }) => {
    expect([undefined, null, 0, 5].map((retries) => resolveOptions({ retries }).retries)).toEqual([
      3, 3, 0, 5,
    ]);
  },
  'merge-bookings': ({ busyRanges }) => {
    const ranges = (...bounds) => bounds.map(([start, end]) => ({ start, end }));
    expect(busyRanges(ranges([90, 95], [0, 60], [10, 20], [95, 99]))).toEqual(ranges([0, 60], [90, 99]));
  },
  'split-cents': ({ splitBill }) => {
    expect(splitBill(100, 3)).toEqual([34, 33, 33]);
    expect(splitBill(200, 3)).toEqual([67, 67, 66]);
  },
  'first-event': ({ eventsSince }) => {
    const events = [1, 3, 3, 5].map((time) => ({ time }));
    for (const time of range(0, 6)) {
      expect(eventsSince(events, time)).toEqual(events.filter((event) => event.time >= time));
    }
  },
  'renewal-day': ({ nextRenewal }) => {
    expect(nextRenewal(new Date('2023-12-15'))).toEqual(new Date('2024-01-15'));
    expect(nextRenewal(new Date('2024-01-31'))).toEqual(new Date('2024-02-29'));
  },
  'session-units': ({ openSession, isActive }) => {
    expect([29, 31].map((minutes) => isActive(openSession('user', 0), minutes * 60_000))).toEqual([
      true,
      false,
    ]);
  },
});
