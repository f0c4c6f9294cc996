import { openProgressBar, type ProgressBar, printNotice } from '@refute/providers';
import type { Display } from './display.js';

/** Progress on standard error: a bar of targets, or of votes when there is one target. */
export function plainDisplay(): Display {
  let bar: ProgressBar | undefined;
  let countsVotes = false;
  let done = 0;
  const reasonsShown = new Set<string>();

  return {
    streams: false,
    notice: printNotice,
    close: async () => bar?.stop(),
    onEvent(event) {
      switch (event.type) {
        case 'run-start':
          countsVotes = event.command === 'panel' && event.total === 1;
          if (!countsVotes) bar = openProgressBar({ label: event.command, total: event.total });
          break;
        case 'target-start':
          if (countsVotes) bar = openProgressBar({ label: 'votes', total: event.seats?.length ?? 1 });
          break;
        case 'vote':
        case 'target-end':
          if (countsVotes === (event.type === 'vote')) bar?.update(++done);
          break;
        case 'call-retry':
          if (!reasonsShown.has(event.reason)) printNotice(`Trying again: ${event.reason}`);
          reasonsShown.add(event.reason);
          break;
      }
    },
  };
}
