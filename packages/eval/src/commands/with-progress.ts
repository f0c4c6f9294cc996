import { openProgressBar } from '@refute/providers';
import type { WithProgress } from '../mine/find-regressions.js';

export const withProgress: WithProgress = (label, total, work) => {
  const bar = openProgressBar({ label, total });
  let done = 0;
  const advance = (steps = 1): void => {
    done += steps;
    bar.update(done);
  };
  return work(advance).finally(() => bar.stop());
};
