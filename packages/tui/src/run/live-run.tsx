import type { Report } from '@refute/core';
import { Box, Static } from 'ink';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { Lines } from '../layout/lines.js';
import { contentWidth, MARGIN } from '../layout/parts.js';
import { useWindowSize } from '../layout/use-window-size.js';
import { closingLines } from '../report/closing-report.js';
import type { RunProgress } from './run-progress.js';
import { FRAME_MS, RunView } from './run-view.js';
import { milestoneLines } from './scenes.js';

export interface LiveRunProps {
  readonly progress: RunProgress;
  /** The most rows that it may take. Default: the window's, less one. */
  readonly rows?: number;
  /** Called once the verdict is drawn, so that it is safe to unmount. */
  readonly onDone?: (report: Report) => void;
}

/** A run from its start to its verdict, to mount in an Ink app of your own. */
export function LiveRun({ progress, rows, onDone }: LiveRunProps): ReactElement {
  const window = useWindowSize();
  const [now, setNow] = useState(Date.now);
  const { report, milestones } = progress;
  const finish = useEffectEvent((final: Report) => onDone?.(final));
  useEffect(() => {
    if (report) return void finish(report);
    const clock = setInterval(() => setNow(Date.now()), FRAME_MS);
    return () => clearInterval(clock);
  }, [report]);

  const width = contentWidth(window.columns);
  const past = [...milestones, ...(report ? [report] : [])];
  const linesOf = (item: (typeof past)[number]): string[] =>
    'kind' in item
      ? milestoneLines(progress, item, width)
      : closingLines(item, width, { elapsedMs: progress.elapsedMs(now) });
  return (
    <>
      <Static items={past}>
        {(item, index) => (
          <Box key={index} paddingLeft={MARGIN.length}>
            <Lines lines={linesOf(item)} />
          </Box>
        )}
      </Static>
      {report ? null : (
        <Box marginTop={1}>
          <RunView
            progress={progress}
            columns={window.columns}
            rows={(rows ?? window.rows - 1) - 1}
            now={now}
          />
        </Box>
      )}
    </>
  );
}
